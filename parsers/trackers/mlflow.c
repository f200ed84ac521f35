/* Reads the file store's metrics, a file for each, with lines of milliseconds, value and step. */
#include "parsers/trackers/mlflow.h"

#include "parsers/trackers/line_parts.h"
#include "parsers/trackers/readers.h"

#define SYSTEM "system/"

void mlflow_add(Board *board, Span key, double milliseconds, double value, double step) {
    bool is_gauge = span_opens_with(key, SYSTEM);
    board_add(board, is_gauge ? CURVE_GAUGE : CURVE_SCALAR, span_of(""), key,
              (Point){.clock = milliseconds / 1000, .step = step, .value = value});
}

static void take_line(const Intake *intake, const Record *line) {
    if (line->cut_short)
        return;
    g_autofree char *text = g_strndup(line->text.start, line->text.length);
    char *at = text;
    double milliseconds = g_ascii_strtod(at, &at);
    double value = g_ascii_strtod(at, &at);
    mlflow_add(intake->board, span_of(intake->part), milliseconds, value, g_ascii_strtod(at, NULL));
}

static void *start(const Intake *intake) {
    intake->board->tracker = TRACKER_MLFLOW;
    return line_part_start(intake, take_line);
}

const Reader mlflow_metric_reader = {.name = "mlflow",
                                     .title = "MLflow's file store, and its mlflow.db",
                                     .feed = line_part_feed,
                                     .start = start,
                                     .finish = line_part_finish,
                                     .free = line_part_free};
