/* The workbook's charts, and the sheet of points behind them. */
#pragma once

#include "analyzer/report/sheet.h"
#include "analyzer/report/tree.h"

enum {
    MOST_CHARTED_RUNS = 20 /* more charts make a workbook slow to open */
};

/* A chart for each of the worst runs; one for both runs of a comparison, if they can share it. */
void xlsx_add_charts(Report *report, const Book *book, lxw_worksheet *canvas);
