/* Listens to the lines that carry no timing, for facts, announcements, epochs and restarts. */
#pragma once

#include "parsers/formats/catalog.h"
#include "parsers/io/records.h"
#include "parsers/model/facts.h"
#include "parsers/model/timeline.h"

enum {
    REMARK_CACHE_SLOTS = 256,
    BANNER_LINES = 64
};

typedef struct {
    Lexicon lexicon;
    GArray *facts;         /* borrowed, and added to */
    GArray *marks;         /* borrowed, and added to */
    int epoch;             /* the last that a line named, or NO_EPOCH */
    unsigned epoch_lines;  /* how many lines so far named one */
    unsigned epochs_named; /* how often a line named the next */
    double epoch_fraction; /* the last such as "'epoch': 2.5", or 0 */
    uint32_t fraction_record;
    unsigned restarts; /* how many lines so far showed the job starting */
    Stamp launch;      /* the first timestamp since the job last started; its text is not kept */
    uint32_t last_step_record;
    struct {
        uint64_t wordings[BANNER_LINES]; /* the first different ones, before any step */
        unsigned count;
        uint64_t heard; /* a bit for each that has come again */
        uint32_t since; /* this step's record */
    } banner;
    struct {
        uint64_t wording; /* lines worded alike fit the same cues, so only those are tried again */
        uint64_t cues;
    } cache[REMARK_CACHE_SLOTS];
} Remarks;

void remarks_init(Remarks *remarks, Lexicon lexicon, GArray *facts, GArray *marks);

void remarks_hear(Remarks *remarks, const Record *record);

/* Facts alone, for a line that carries timing. */
void remarks_note_facts(Remarks *remarks, const Record *record);

/* A bar's label is no line of its own, but may announce a save. */
void remarks_hear_label(Remarks *remarks, Span label, const Record *record);

/* The job starts anew at this record. */
void remarks_note_restart(Remarks *remarks, const Record *record);

/* Marks a change of the batch size or length that `text` gives. `last` starts at 0, and becomes -1
 * if the first text gives none, which ends the search. */
void remarks_note_work_size(Remarks *remarks, int *last, Span text, const Record *record);

/* Of like marks with no step between them, only the last is kept. */
void remarks_mark(Remarks *remarks, const char *name, const Record *record);

/* Where scores come with most intervals and the log also says when it evaluates, they are the
 * training's, and their marks go. */
void remarks_settle(Remarks *remarks, guint intervals);
