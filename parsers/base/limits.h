/* Bounds on hostile or broken input, each far above real use. docs/formats.md lists them. */
#pragma once

enum {
    LIMIT_LINE_BYTES = 16 << 20,
    LIMIT_MATCHED_BYTES = 8 << 10,   /* patterns see this much of a line */
    LIMIT_WHOLE_BYTES = 256 << 20,   /* of a notebook or the like */
    LIMIT_CONSOLE_BYTES = 256 << 20, /* of the output that a tracker caught */
    LIMIT_CURVES = 4096,
    LIMIT_FREE_EXPANSION = 128 << 20, /* below this, any compression ratio is accepted */
    LIMIT_EXPANSION_RATIO = 250,      /* real logs reach about 30 */
    LIMIT_SEARCHED_RECORDS = 1 << 20, /* timing must begin within these */
    LIMIT_SEARCHED_BYTES = 128 << 20, /* and within these, which are held meanwhile */
    LIMIT_RECORDS = 2000000000,
    LIMIT_COUNTER = 2000000000,
    LIMIT_MEASUREMENTS = 20000000,
    LIMIT_REVERSED_ROWS = 500000, /* a table with its newest row first is held whole */
    LIMIT_MARKS = 2000000,
    LIMIT_BARS = 2000000,
    LIMIT_GPUS = 1024,
    LIMIT_RANKS = 65536,
    LIMIT_SECONDS = 1000000000,  /* longer durations are corrupt */
    LIMIT_BACKTRACKING = 200000, /* PCRE2's match limit for one line */
    LIMIT_ABANDONED_MATCHES = 200,
};
