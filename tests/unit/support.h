/* What the unit tests and the fuzzer share: files from text, and reading them. */
#pragma once

#include "analyzer/pages/knowledge.h"
#include "analyzer/runs/run.h"
#include "parsers/source.h"

/* A temporary file with these bytes. Delete it with scratch_remove. */
char *scratch_file(const char *bytes, size_t length);
void scratch_remove(char *path);

/* Reads the bytes as an input file. NULL and `error` if they are refused. */
Source *read_bytes(const Knowledge *knowledge, const char *bytes, size_t length, GError **error);

/* Takes the timeline and the tracks out of the source. */
Run *run_from_source(Source *source);

/* cmocka group fixtures: the state is the built-in Knowledge. */
int load_knowledge(void **state);
int free_knowledge(void **state);
