/* Undoes the line wrapping that a terminal or a mail program put into a paste. */
#pragma once

#include "parsers/io/backlog.h"

/* Every line keeps its number: a joined line is followed by blank ones. Caller frees. */
GString *unwrap_lines(const Backlog *paste);
