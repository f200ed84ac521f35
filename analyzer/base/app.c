/* Makes error values, and prints messages that are safe for a terminal. */
#include "analyzer/base/app.h"

#include "parsers/text/span.h"

#include <stdio.h>

bool app_fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(APP_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}

void app_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = span_to_text(span_of(message));
    fprintf(stderr, "stallscan: %s\n", safe);
}
