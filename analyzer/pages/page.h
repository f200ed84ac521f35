/* A Markdown page, taken apart with cmark: title, settings, fenced blocks and sections. */
#pragma once

#include "analyzer/base/app.h"

typedef struct {
    char *name; /* a setting's key, a block's info string, or a section's heading */
    char *text;
    int line; /* where `text` begins */
} PagePart;

typedef struct {
    char *path;
    char *name; /* the file's, without ".md" */
    char *text;
    char *title;
    GArray *settings; /* of PagePart: the "- key: value" list before the first section */
    GArray *blocks;
    GArray *sections;
} Page;

/* Errors open with "path:line: ". */
Page *page_parse(const char *path, const char *text, GError **error);
void page_free(Page *page);

const PagePart *page_find(const GArray *parts, const char *name);

/* Each line of a block is a name, blanks, and a value. Stops at the first that `take` refuses. */
typedef bool (*EntryTaker)(void *target, const char *name, const char *value, GError **error);
bool page_read_entries(const Page *page, const PagePart *block, EntryTaker take, void *target,
                       GError **error);

/* Puts "path:line: " before the error's message, and returns false. */
bool page_blame(const Page *page, int line, GError **error);

/* The text of a page or template file, checked to be UTF-8, with plain line ends. Caller frees. */
char *page_read_file(const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)
