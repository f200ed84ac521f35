/* Reads a log's training lines by one format. Sets validation lines aside, pairs timers with the
 * counters printed apart from them, and follows one rank of several. */
#pragma once

#include "parsers/lines/remarks.h"

typedef struct {
    const Format *format;
    bool stamped;          /* the lines carry timestamps */
    bool by_rank;          /* several ranks print them */
    bool wording_misleads; /* every line sounds like validation, say for a logger called "test" */
} LineLayout;

typedef struct LineReader LineReader;

/* The arguments must outlive the reader. `steps_per_epoch` is 0 if the user gave none. */
LineReader *line_reader_new(const LineLayout *layout, Remarks *remarks, Timeline *timeline,
                            int steps_per_epoch);
void line_reader_free(LineReader *reader);

/* False if the format does not fit the record. */
bool line_reader_take(LineReader *reader, const Record *record);

/* Completes the timeline. Returns what a group named `time` was found to mean. */
Field line_reader_finish(LineReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineReader, line_reader_free)
