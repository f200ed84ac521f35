/* Rows of numbers as JSON that plain SQLite can unpack: "[[1,25e-2,null],[2,...]]". By hand,
 * because printf would take several times as long as reading the log did. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    CHUNK_ROWS = 1024 /* in one text, which a view must parse whole to give its first */
};

typedef struct {
    char *text, *end;
} Packer;

/* With room for `rows` of `fields` each. Free `text`. */
Packer packer_new(guint rows, guint fields);

void pack_begin_row(Packer *packer);
void pack_end_row(Packer *packer);

/* NAN is null. */
void pack_integer(Packer *packer, double value);
void pack_real(Packer *packer, double value, int digits);
void pack_clock(Packer *packer, double clock);

/* The text of the rows so far, valid until the next row begins a new one. */
const char *pack_finish(Packer *packer);

/* Reads the row after `*at`, which starts as the text, and moves on. Fields that are null or
 * missing become NAN. False after the last. */
bool unpack_row(const char **at, double *fields, size_t count);

enum {
    FLOAT_DIGITS = 7
};
