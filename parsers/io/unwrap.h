/* Undoes the line wrapping that a terminal or a mail program put into a paste. */
#pragma once

#include <glib.h>

/* Every line keeps its number: a joined line is followed by blank ones. Caller frees. */
GString *unwrap_lines(const GString *paste, GError **error);
