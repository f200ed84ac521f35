/* Follows the progress bars of a log, nested or not, and times each as it ends. */
#pragma once

#include "parsers/bars/bar.h"
#include "parsers/lines/remarks.h"

typedef struct BarReader BarReader;

/* `choice` is the user's --bar, or NULL. Both arguments must outlive the reader. */
BarReader *bar_reader_new(Remarks *remarks, Regex *choice);
void bar_reader_free(BarReader *reader);

/* Takes every frame in the record. False if it holds none. */
bool bar_reader_take(BarReader *reader, const Record *record);

/* Frames and intervals held so far. */
size_t bar_reader_size(const BarReader *reader);

/* Ends the bars still open. The log belongs to the reader. */
BarLog *bar_reader_finish(BarReader *reader);
