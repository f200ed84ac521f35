/* A file of a recording. Once a write fails it takes no more, and the job is never held up by it.
 */
#pragma once

#include "parsers/model/tracks.h"

typedef struct {
    int descriptor; /* -1 once it has failed */
    GString *pending;
    bool *complained; /* shared, so that a full disk is reported once */
} Journal;

/* False if the file exists already, or cannot be made. */
bool journal_open(Journal *journal, const char *folder, const char *name, bool *complained);
void journal_close(Journal *journal);

/* Writes what is pending, so that a reader, or a kill, finds only whole lines. */
void journal_flush(Journal *journal);

/* The lines of a samples file, which docs/recording.md describes. */
G_GNUC_PRINTF(3, 4) void journal_fact(Journal *journal, const char *name, const char *format, ...);
void journal_columns(Journal *journal, EntityKind kind);
void journal_sample(Journal *journal, EntityKind kind, long number, const Sample *sample);
