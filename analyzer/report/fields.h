/* Reads the fields of a report tree, and makes those that may be unknown. */
#pragma once

#include <jansson.h>
#include <math.h>
#include <stdbool.h>

static inline const char *tree_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* NAN if the field is missing or no number. */
static inline double tree_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static inline json_t *real_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static inline void tree_set_real(json_t *object, const char *key, double value) {
    json_object_set_new(object, key, real_or_null(value));
}

/* One of the figures of a run or finding; NAN if it is not known. */
static inline double tree_figure(const json_t *holder, const char *name) {
    return tree_number(json_object_get(holder, "figures"), name);
}
