/* Turns a comparison's ratio into the figures of its sentences, and chooses where it leads. */
#include "analyzer/report/comparison_words.h"

#include "analyzer/report/fields.h"
#include "analyzer/report/pace_change.h"

#include <glib.h>

static const double LEAST_FACTOR = 1.9; /* from here, "2x slower" reads better than a percentage */
static const double BUSY_MACHINE = 2; /* a job that has to share its cores or card with one other */
static const double NEARLY_ALL = 0.95; /* the timers' rounding could explain the rest */

static void word_pace(json_t *pace) {
    double ratio = tree_number(pace, "ratio");
    double factor = ratio >= 1 ? ratio : 1 / ratio;
    double per_sample = tree_number(pace, "ratio_per_sample");
    json_object_set_new(pace, "factor", real_or_null(factor));
    json_object_set_new(pace, "percent", real_or_null(factor < LEAST_FACTOR ? factor - 1 : NAN));
    json_object_set_new(pace, "relative_margin", real_or_null(tree_number(pace, "margin") / ratio));
    double spread = exp(tree_number(pace, "margin") / ratio);
    tree_set_real(pace, "least_factor", factor / spread);
    tree_set_real(pace, "most_factor", factor * spread);
    json_object_set_new(pace, "within_machine_noise", json_boolean(factor < BUSY_MACHINE));
    json_object_set_new(pace, "all_outside_timer",
                        json_boolean(tree_number(pace, "outside_timer_share") >= NEARLY_ALL));
    json_object_set_new(pace, "per_sample",
                        per_sample > 0
                            ? json_pack("{s:f, s:s}", "factor", fmax(per_sample, 1 / per_sample),
                                        "verdict", per_sample > 1 ? "slower" : "faster")
                            : json_null());
}

void comparison_add_words(json_t *scope, const json_t *before, const json_t *after) {
    json_t *pace = json_object_get(scope, "pace");
    word_pace(pace);
    bool slower = g_str_equal(tree_text(pace, "verdict"), "slower") &&
                  !(tree_number(pace, "ratio_per_sample") <= 1);
    bool explained = json_is_object(json_object_get(after, "main")) &&
                     pace_change_is_lost_time(pace, before, after);
    json_object_set_new(scope, "explained", json_boolean(slower && explained));
    json_object_set_new(scope, "unexplained", json_boolean(slower && !explained));
}
