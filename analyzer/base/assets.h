/* The pages, templates and SQL compiled into the binary. embed.sh generates the table. */
#pragma once

#include <string.h>

typedef struct {
    const char *path; /* within the source tree */
    const char *text;
} Asset;

/* Ends with a NULL path. */
extern const Asset ASSETS[];

static inline const char *asset_text(const char *path) {
    const Asset *asset = ASSETS;
    while (asset->path && strcmp(asset->path, path) != 0)
        asset++;
    return asset->text;
}
