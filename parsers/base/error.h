/* Why a file could not be read. Messages give the cause; the caller adds the file's name. */
#pragma once

#include <glib.h>

#define PARSE_ERROR g_quark_from_static_string("stallscan-parse")

/* Unlike other refusals, this one is told even of a file that was only found in a folder. */
#define REFUSAL_OF_BAR "--bar matches none of its progress bars"

typedef enum {
    PARSE_ERROR_IO,       /* the file is missing or damaged, or reading it failed */
    PARSE_ERROR_UNUSABLE, /* it was read, and holds no timing or telemetry */
    PARSE_ERROR_LIMIT,    /* it is past one of the limits in limits.h */
    PARSE_ERROR_PATTERN,  /* a pattern is broken */
} ParseError;
