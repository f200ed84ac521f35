/* Finds a file's records again, to quote them, without holding its text. A plain file is entered
 * at the nearest bookmark, so a quote costs about a thousandth of the file; a compressed or wide
 * one is decoded again up to the last quote. */
#pragma once

#include "parsers/io/records.h"

typedef struct {
    GArray *bookmarks; /* of RecordPlace, evenly spread */
    uint32_t spacing;  /* in records; a power of two */
    int text_offset;   /* where the text begins in the file; -1 if it is not the file's own bytes */
    GArray *kept;   /* of char: the text itself, if it is short or a reader made it; else empty */
    size_t offered; /* bytes */
} Transcript;

/* A line of the log, kept so that a report can show it when the log is gone. */
typedef struct {
    uint32_t record;
    uint32_t line;
    char *text;
} Quote;

Transcript *transcript_new(void);
void transcript_free(Transcript *transcript);

/* Call it with every record, in order. */
void transcript_note(Transcript *transcript, const Record *record);

/* Call it with all of the file's text, in order. A short one is kept. */
void transcript_offer(Transcript *transcript, Span text);

/* Records are from now on those of this text, not of the file. */
void transcript_keep(Transcript *transcript, Span text);

/* An array of Quote, which owns the texts. */
GArray *quotes_new(void);

/* Appends the `wanted` records (of uint32_t), which it sorts. A file that has gone gives none. */
void transcript_quote(const Transcript *transcript, const char *path, GArray *wanted,
                      GArray *quotes);
