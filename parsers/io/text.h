/* Any text: cuts it into records, and deals them to the readers of records in the table. */
#pragma once

#include "parsers/io/reader.h"

extern const Reader text_reader;

/* For a reader that has drawn a text out of its file. Quotes and line numbers refer to that. */
bool text_read(const Intake *intake, Span text, GError **error);
