/* Remembers each piece of advice with the heading under which it stands. */
#include "analyzer/report/repeats.h"

#include "analyzer/report/fields.h"

#include <glib.h>
#include <stdlib.h>

/* A finding refers to one earlier run only, so that the reader has one place to look. */
static void drop_advice(json_t *said, json_t *finding, json_t *heading) {
    static const char *const FIELDS[] = {"fix", "will_not_help", "confirm", "candidates"};
    json_t *earlier = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
        const json_t *advice = json_object_get(finding, FIELDS[i]);
        if (json_string_length(advice) + json_array_size(advice) == 0)
            continue;
        char *text = json_dumps(advice, JSON_ENCODE_ANY);
        g_autofree char *key = g_strconcat(tree_text(finding, "rule"), FIELDS[i], text, NULL);
        free(text);
        json_t *place = json_object_get(said, key);
        if (!place) {
            json_object_set(said, key, heading);
        } else if (place != heading && (!earlier || earlier == place)) {
            earlier = place;
            json_object_set_new(finding, FIELDS[i], json_null());
        }
    }
    if (earlier)
        json_object_set(finding, "advice_under", earlier);
}

void repeats_drop(json_t *said, json_t *run) {
    json_t *heading = json_object_get(run, "heading");
    if (json_is_object(json_object_get(run, "main")))
        drop_advice(said, json_object_get(run, "main"), heading);
    const json_t *others = json_object_get(run, "others");
    for (size_t i = 0; i < json_array_size(others); i++)
        drop_advice(said, json_array_get(others, i), heading);
    if (json_object_get(said, "capture")) {
        json_object_set_new(run, "needs_capture", json_false());
    } else if (json_is_true(json_object_get(run, "needs_capture"))) {
        json_object_set(said, "capture", heading);
    }
}
