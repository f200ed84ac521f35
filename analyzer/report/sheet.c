/* Writes rows of styled cells through libxlsxwriter. */
#include "analyzer/report/sheet.h"

#include "parsers/text/clock.h"

#include <math.h>

enum {
    LONGEST_CELL = 30000, /* Excel holds 32,767 characters in one */
    LINE_POINTS = 15,
    MOST_LINES = 25, /* Excel allows a row 409 points */
    FILTER_BUTTON_WIDTH = 3
};

Book book_new(lxw_workbook *workbook) {
    static const char *const number_formats[CELL_STYLES] = {
        "@", "@", "0", "0.0", "0.0000", "0%", "yyyy-mm-dd hh:mm:ss"};
    Book book = {.workbook = workbook, .header = workbook_add_format(workbook)};
    format_set_bold(book.header);
    format_set_bg_color(book.header, 0xE3E8EF);
    format_set_text_wrap(book.header);
    format_set_align(book.header, LXW_ALIGN_CENTER);
    format_set_border(book.header, LXW_BORDER_THIN);
    format_set_border_color(book.header, LXW_COLOR_WHITE);
    format_set_align(book.header, LXW_ALIGN_VERTICAL_TOP);
    for (CellStyle style = 0; style < CELL_STYLES; style++) {
        book.styles[style] = workbook_add_format(workbook);
        format_set_num_format(book.styles[style], number_formats[style]);
        format_set_align(book.styles[style], LXW_ALIGN_VERTICAL_TOP);
    }
    format_set_text_wrap(book.styles[CELL_PROSE]);
    format_set_indent(book.styles[CELL_TEXT], 1);
    return book;
}

Sheet sheet_new(const Book *book, const char *name, const SheetColumn *columns) {
    Sheet sheet = {book, workbook_add_worksheet(book->workbook, name), columns, 0, 0};
    worksheet_set_row(sheet.worksheet, 0, 2 * LINE_POINTS, NULL);
    for (lxw_col_t c = 0; columns[c].heading; c++) {
        worksheet_set_column(sheet.worksheet, c, c, columns[c].width + FILTER_BUTTON_WIDTH, NULL);
        worksheet_write_string(sheet.worksheet, 0, c, columns[c].heading, book->header);
    }
    worksheet_freeze_panes(sheet.worksheet, 1, 0);
    worksheet_set_landscape(sheet.worksheet);
    worksheet_fit_to_pages(sheet.worksheet, 1, 0);
    return sheet;
}

void sheet_begin_row(Sheet *sheet) {
    sheet->row++;
    sheet->column = 0;
}

void sheet_put_text(Sheet *sheet, const char *text) {
    lxw_col_t column = sheet->column++;
    if (text && *text && sheet->row <= SHEET_MOST_ROWS) {
        g_autofree char *cut =
            strlen(text) > LONGEST_CELL ? g_utf8_make_valid(text, LONGEST_CELL) : NULL;
        worksheet_write_string(sheet->worksheet, sheet->row, column, cut ? cut : text,
                               sheet->book->styles[sheet->columns[column].style]);
    }
}

void sheet_put_number(Sheet *sheet, double value) {
    lxw_col_t column = sheet->column++;
    CellStyle style = sheet->columns[column].style;
    if (isfinite(value) && sheet->row <= SHEET_MOST_ROWS) {
        worksheet_write_number(sheet->worksheet, sheet->row, column,
                               style == CELL_DATE ? value / SECONDS_PER_DAY + DAYS_FROM_1900_TO_1970
                                                  : value,
                               sheet->book->styles[style]);
    }
}

static const json_t *follow(const json_t *object, const char *key) {
    const char *dot = strchr(key, '.');
    g_autofree char *outer = dot ? g_strndup(key, (gsize)(dot - key)) : NULL;
    return dot ? json_object_get(json_object_get(object, outer), dot + 1)
               : json_object_get(object, key);
}

/* Findings are worded in Markdown; a cell shows them without its marks. Returns the lines that it
 * needs, as not every spreadsheet fits a row to wrapped text. */
static double put_prose(Sheet *sheet, const json_t *value) {
    g_autoptr(GString) text = g_string_new(json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        g_string_append_printf(text, "%s%s", i ? "\n" : "",
                               json_string_value(json_array_get(value, i)));
    g_string_replace(text, "`", "", 0);
    g_auto(GStrv) paragraphs = g_strsplit(text->str, "\n", -1);
    double lines = 0;
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        lines += ceil((double)strlen(*paragraph) / sheet->columns[sheet->column].width);
    sheet_put_text(sheet, text->str);
    return lines;
}

static double number_from(const json_t *value, CellStyle style) {
    const char *text = json_string_value(value);
    Stamp stamp;
    if (text && style == CELL_DATE)
        return stamp_find(span_of(text), &stamp) ? clock_read(&(Clock){0}, &stamp) : NAN;
    return text                    ? g_ascii_strtod(text, NULL)
           : json_is_number(value) ? json_number_value(value)
                                   : NAN;
}

void sheet_add_object(Sheet *sheet, const json_t *object, const json_t *fallback) {
    sheet_begin_row(sheet);
    double lines = 1;
    for (const SheetColumn *column = sheet->columns; column->heading; column++) {
        const json_t *value = follow(object, column->key) ? follow(object, column->key)
                                                          : follow(fallback, column->key);
        if (column->style == CELL_PROSE) {
            lines = fmax(lines, put_prose(sheet, value));
        } else if (column->style == CELL_TEXT) {
            sheet_put_text(sheet, json_string_value(value));
        } else {
            sheet_put_number(sheet, number_from(value, column->style));
        }
    }
    if (lines > 1)
        worksheet_set_row(sheet->worksheet, sheet->row, fmin(lines, MOST_LINES) * LINE_POINTS,
                          NULL);
}

void sheet_finish(Sheet *sheet) {
    lxw_col_t count = 0;
    while (sheet->columns[count].heading)
        count++;
    worksheet_autofilter(sheet->worksheet, 0, 0, MIN(sheet->row, (lxw_row_t)SHEET_MOST_ROWS),
                         count - 1);
}
