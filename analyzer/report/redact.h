/* Replaces what a report should not make public: home folders, user and host names, addresses,
 * e-mail, tokens and GPU UUIDs. */
#pragma once

#include "parsers/formats/catalog.h"

#define REDACTION_PAGE "analyzer/report/redaction.md"

typedef struct Redactor Redactor;

/* The catalog must outlive it. */
Redactor *redactor_new(const Catalog *catalog);
void redactor_free(Redactor *redactor);

/* Names that are learnt are replaced wherever they stand as a word, until they are forgotten. */
void redactor_learn_name(Redactor *redactor, const char *name, const char *placeholder);
void redactor_learn_from(Redactor *redactor, const char *text);
void redactor_forget(Redactor *redactor);

/* Caller frees. */
char *redactor_apply(const Redactor *redactor, const char *text);
