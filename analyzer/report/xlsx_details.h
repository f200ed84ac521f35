/* The workbook's long sheets: Epochs, Steps, GPU and IO. Past Excel's limit, rows are averaged. */
#pragma once

#include "analyzer/report/sheet.h"
#include "analyzer/report/tree.h"

typedef struct {
    Sheet epochs, steps, gpu, io;
    int64_t steps_per_row, gpu_per_row, io_per_row; /* 1 unless there are too many */
} Details;

Details details_new(const Book *book, const json_t *totals);
void details_add_run(Details *details, Store *store, int64_t id, const json_t *run);
void details_finish(Details *details);
