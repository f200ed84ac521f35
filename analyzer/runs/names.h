/* What a path alone says of a file. The words are those of parsers/formats/names.md. */
#pragma once

#include "parsers/formats/catalog.h"

/* Its last part, in place. */
const char *name_of(const char *path);

/* The file's name without folder, type and compression. Caller frees. */
char *path_stem(const char *path);

/* The number after "rank" in the path, or -1. */
int path_rank(const char *path);

/* The digits of the last "rank3" or "rank_3" in the path; `start` is NULL if there are none. */
Span path_rank_digits(const char *path);

/* Source code and documents often quote a log, or hold the code that prints one. */
bool name_is_no_log(const Catalog *catalog, const char *path);

/* Whether any part of the path is a folder of installed packages, or of a tool's own files. */
bool name_has_other_folder(const Catalog *catalog, const char *path);

bool name_is_of_archive(const Catalog *catalog, const char *path);

bool name_is_of_database(const Catalog *catalog, const char *path);

/* Lightning's, beside its event file. */
bool name_is_of_settings(const char *path);
