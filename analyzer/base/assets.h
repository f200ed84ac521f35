/* The pages, templates and SQL compiled into the binary. embed.sh generates the table. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; /* within the source tree */
    const char *text;
} Asset;

/* Sorted by path. Ends with a NULL path, which is not counted. */
extern const Asset ASSETS[];
extern const size_t ASSET_COUNT;

/* NULL if there is no such asset. */
const char *asset_text(const char *path);

/* "report/findings" is analyzer/report/sql/findings.sql, which must exist. The text keeps its
 * address, as store_query needs. */
const char *asset_sql(const char *name);
