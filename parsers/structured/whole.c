/* Gathers the text, up to a limit. */
#include "parsers/structured/whole.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"

void *whole_start(const Intake *intake) {
    return g_memdup2(&(Whole){intake, g_string_new(NULL)}, sizeof(Whole));
}

bool whole_feed(void *state, Span text, GError **error) {
    GString *all = g_string_append_len(((Whole *)state)->text, text.start, (gssize)text.length);
    if (all->len > LIMIT_WHOLE_BYTES)
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT,
                    "more than %d MiB, in a format that must be read whole",
                    LIMIT_WHOLE_BYTES >> 20);
    return all->len <= LIMIT_WHOLE_BYTES;
}

void whole_free(void *state) {
    g_string_free(((Whole *)state)->text, TRUE);
    g_free(state);
}
