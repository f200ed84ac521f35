/* Sets the logs' data time and sub-timers side by side, and names the one that holds the change. */
#include "analyzer/report/step_change.h"

#include "analyzer/report/fields.h"
#include "parsers/model/timeline.h"

static const double MOST = 0.5; /* of the change: with less, the rest of the step did more */

static void add_timer(json_t *timers, const char *part, const char *figure, const json_t *before,
                      const json_t *after) {
    double from = tree_figure(before, figure);
    double to = tree_figure(after, figure);
    if (isfinite(to - from))
        json_array_append_new(timers, json_pack("{s:s, s:f, s:f, s:f}", "part", part, "before",
                                                from, "after", to, "change", to - from));
}

/* Timers are per step, even in a log that has a line for each epoch. */
static double per_step(const json_t *run, double pace) {
    return pace * tree_number(run, "step_seconds") / tree_figure(run, "median_seconds");
}

void step_change_add(json_t *comparison, const json_t *before, const json_t *after) {
    json_t *timers = json_array();
    add_timer(timers, "data", "mean_data_seconds", before, after);
    for (StepPart part = 0; part < STEP_PARTS; part++) {
        g_autofree char *figure = g_strconcat(step_part_name(part), "_seconds", NULL);
        add_timer(timers, step_part_name(part), figure, before, after);
    }
    const json_t *pace = json_object_get(comparison, "pace");
    bool clear =
        g_strv_contains((const char *[]){"slower", "faster", NULL}, tree_text(pace, "verdict"));
    double whole =
        per_step(after, tree_number(pace, "after")) - per_step(before, tree_number(pace, "before"));
    json_t *changed = NULL;
    double largest = MOST;
    for (size_t i = 0; i < json_array_size(timers); i++) {
        json_t *timer = json_array_get(timers, i);
        double share = clear ? tree_number(timer, "change") / whole : NAN;
        tree_set_real(timer, "share", CLAMP(share, 0, 1));
        if (share >= largest) {
            largest = share;
            changed = timer;
        }
    }
    json_object_set_new(comparison, "timers", timers);
    json_object_set(comparison, "changed_part", changed ? changed : json_null());
}
