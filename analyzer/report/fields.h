/* Reads and sets the fields of a report tree. */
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

/* What is not known, or false, is left out. */
static inline void tree_set_number(json_t *object, const char *key, double value) {
    if (isfinite(value))
        json_object_set_new(object, key, json_real(value));
}

static inline void tree_set_flag(json_t *object, const char *key, bool value) {
    if (value)
        json_object_set_new(object, key, json_true());
}
