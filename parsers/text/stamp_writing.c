/* Writes timestamps in the one spelling that stallscan's own texts use. */
#include "parsers/text/clock.h"

#include <math.h>
#include <time.h>

void stamp_append(GString *text, double clock, bool with_milliseconds) {
    int64_t milliseconds =
        isnan(clock_from_unix(clock)) ? 0 : llround(clock_from_unix(clock) * 1000);
    struct tm parts;
    char stamp[32];
    gmtime_r(&(time_t){milliseconds / 1000}, &parts);
    g_string_append_len(text, stamp, (gssize)strftime(stamp, sizeof stamp, "%F %T", &parts));
    if (with_milliseconds)
        g_string_append_printf(text, ".%03d", (int)(milliseconds % 1000));
    g_string_append_c(text, ' ');
}
