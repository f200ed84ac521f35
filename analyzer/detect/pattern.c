#include "analyzer/detect/pattern.h"

double account_total(const Account *account) {
    double total = 0;
    for (int i = 0; i < ACCOUNT_PARTS; i++)
        total += account->part[i];
    return total;
}

void account_add(Account *sum, const Account *other, double sign) {
    for (int i = 0; i < ACCOUNT_PARTS; i++)
        sum->part[i] += sign * other->part[i];
}

static void pattern_free(gpointer data) {
    Pattern *pattern = data;
    json_decref(pattern->figures);
    g_array_unref(pattern->slow);
    g_free(pattern);
}

GPtrArray *patterns_new(void) {
    return g_ptr_array_new_with_free_func(pattern_free);
}

Pattern *pattern_add(GPtrArray *patterns, const char *name) {
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){.name = name,
                         .figures = json_object(),
                         .share = NAN,
                         .slow = g_array_new(FALSE, FALSE, sizeof(Window))};
    g_ptr_array_add(patterns, pattern);
    return pattern;
}

Pattern *patterns_find(const GPtrArray *patterns, const char *name) {
    for (guint i = 0; i < patterns->len; i++) {
        if (g_str_equal(((Pattern *)patterns->pdata[i])->name, name))
            return patterns->pdata[i];
    }
    return NULL;
}

void figure_set(json_t *figures, const char *name, double value) {
    if (isfinite(value))
        json_object_set_new(figures, name, json_real(value));
}

void figure_set_count(json_t *figures, const char *name, double value) {
    if (fabs(value) < 1e18)
        json_object_set_new(figures, name, json_integer(llround(value)));
}

void figure_set_text(json_t *figures, const char *name, const char *value) {
    if (value)
        json_object_set_new(figures, name, json_string(value));
}

void figure_set_flag(json_t *figures, const char *name, bool value) {
    if (value)
        json_object_set_new(figures, name, json_true());
}

double figure_get(const json_t *figures, const char *name) {
    const json_t *value = json_object_get(figures, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}
