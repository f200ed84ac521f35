/* A worksheet written row by row, with a frozen, filtered header and typed cells. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <xlsxwriter.h>

enum {
    SHEET_MOST_ROWS = LXW_ROW_MAX - 1 /* under the header */
};

typedef enum {
    CELL_TEXT,
    CELL_PROSE,
    CELL_WHOLE,
    CELL_TENTHS,
    CELL_SECONDS,
    CELL_PERCENT,
    CELL_DATE,
    CELL_STYLES
} CellStyle;

/* A list of these ends with a NULL heading. */
typedef struct {
    const char *heading;
    CellStyle style;
    double width;
    const char *key; /* for sheet_add_object; may be "a.b" */
} SheetColumn;

typedef struct {
    lxw_workbook *workbook;
    lxw_format *header, *styles[CELL_STYLES];
} Book;

typedef struct {
    const Book *book;
    lxw_worksheet *worksheet;
    const SheetColumn *columns;
    lxw_row_t row; /* the last one begun */
    lxw_col_t column;
} Sheet;

Book book_new(lxw_workbook *workbook);
Sheet sheet_new(const Book *book, const char *name, const SheetColumn *columns);
void sheet_begin_row(Sheet *sheet);

/* Each fills the next cell, or leaves it empty for NULL or NAN. Text is never a formula. */
void sheet_put_text(Sheet *sheet, const char *text);
void sheet_put_number(Sheet *sheet, double value); /* Unix time, in a CELL_DATE column */

/* One row, each cell from the first of the two objects that has the column's key. */
void sheet_add_object(Sheet *sheet, const json_t *object, const json_t *fallback);

void sheet_finish(Sheet *sheet);
