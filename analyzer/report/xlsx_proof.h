/* libxlsxwriter does not notice that a write to one of its temporary files has failed. */
#pragma once

#include <stdbool.h>

/* Whether every part of the workbook is well-formed XML. */
bool workbook_is_whole(const char *path);
