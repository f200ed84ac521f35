/* Says what a log shows of its usual step, and so which causes of a steadily slow one remain. */
#include "analyzer/report/steady.h"

#include "analyzer/report/fields.h"
#include "parsers/model/values.h"
#include "parsers/text/number.h"
#include "rules/severity.h"

static const double BUSY_PERCENT = 90; /* a GPU in use this much is not waiting for the host */
static const double LOW_PERCENT = 50;  /* under this, it waits more than it works */
static const double NEARLY_ALL = 0.9;  /* of the run: a table of the rest would lead nowhere */
static const double MUCH = 0.3;        /* of the run, for evaluation: a usual split takes less */

/* From the quoted lines, which stand in the middle of the run and so past its warm-up. */
static double logged_mfu(const json_t *run, const Catalog *catalog) {
    g_autoptr(Matcher) matcher = matcher_new();
    const json_t *lines = json_object_get(run, "lines");
    Mean percent = {0};
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *text = tree_text(json_array_get(lines, i), "text");
        if (text && lexicon_finds((Lexicon){catalog, matcher}, WORD_MFU, span_of(text)))
            mean_add(&percent, number_in_cell(matcher_group(matcher, 1), COMMA_IS_DECIMAL), 1);
    }
    return mean_of(percent) > 0 ? mean_of(percent) / 100 : NAN;
}

static double share_of_part(const json_t *run, const char *part) {
    const json_t *budget = json_object_get(run, "budget");
    for (size_t i = 0; i < json_array_size(budget); i++) {
        const json_t *row = json_array_get(budget, i);
        if (g_strcmp0(tree_text(row, "part"), part) == 0)
            return tree_number(row, "share");
    }
    return 0;
}

void steady_add(json_t *run, const Catalog *catalog) {
    const json_t *figures = json_object_get(run, "figures");
    bool has_fault = !json_is_null(json_object_get(run, "main"));
    double util = tree_number(figures, "util_in_job");
    double untimed = 1 - tree_number(figures, "timer_seconds") / tree_number(run, "mean_seconds");
    /* Timing only some steps can miss every wait. */
    bool waits_little = tree_number(figures, "data_wait_share") < WARNING_SHARE &&
                        !json_object_get(figures, "sampled");
    double evaluation = share_of_part(run, "evaluation");
    bool is_quiet = !has_fault && tree_number(run, "steps") > 0;
    bool is_steady = is_quiet && g_strcmp0(tree_text(run, "verdict"), "steady") == 0;
    const char *doubt = is_quiet ? tree_text(figures, "doubt") : NULL;
    bool is_uneven = g_strcmp0(doubt, "wanders") == 0 || g_strcmp0(doubt, "slack") == 0;
    json_auto_t *fields = json_pack(
        "{s:b, s:b, s:b, s:b, s:o, s:o, s:o, s:b, s:b, s:b}", "is_steady", is_steady,
        "lists_causes", is_steady || is_uneven, "several_ranks",
        tree_number(figures, "ranks") > 1 || tree_number(figures, "gpu_count") > 1 ||
            tree_number(figures, "communication_seconds") > 0,
        "shows_budget", has_fault || share_of_part(run, "healthy") <= NEARLY_ALL,
        "evaluation_share", real_or_null(evaluation >= MUCH ? evaluation : NAN), "mfu",
        real_or_null(logged_mfu(run, catalog)), "untimed_share",
        real_or_null(untimed >= WARNING_SHARE ? untimed : NAN), "gpu_busy", util >= BUSY_PERCENT,
        "gpu_low", util < LOW_PERCENT, "loader_keeps_up", util >= BUSY_PERCENT || waits_little);
    json_object_update(run, fields);
}
