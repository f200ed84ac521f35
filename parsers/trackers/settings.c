/* Reads a run's settings: a file of "key: value" lines, or one file for each value. */
#include "parsers/trackers/line_parts.h"
#include "parsers/trackers/readers.h"

static void take_setting(const Intake *intake, const Record *line) {
    board_set(intake->board, span_of(""), line->text);
}

static void take_parameter(const Intake *intake, const Record *line) {
    if (g_str_equal(intake->part, "mlflow.runName"))
        board_name(intake->board, line->text);
    else if (line->index == 1)
        board_set(intake->board, span_of(intake->part), line->text);
}

static void *start_settings(const Intake *intake) {
    return line_part_start(intake, take_setting);
}

static void *start_parameter(const Intake *intake) {
    return line_part_start(intake, take_parameter);
}

const Reader settings_reader = {.feed = line_part_feed,
                                .start = start_settings,
                                .finish = line_part_finish,
                                .free = line_part_free};

const Reader parameter_reader = {.feed = line_part_feed,
                                 .start = start_parameter,
                                 .finish = line_part_finish,
                                 .free = line_part_free};
