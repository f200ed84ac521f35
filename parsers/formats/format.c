/* Maps the names of groups to fields, and reads a match into numbers. */
#include "parsers/formats/format.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/text/clock.h"

typedef struct {
    unsigned group;
    Field field;
    double scale;
    CommaRole comma;
} Group;

typedef struct {
    Regex *regex;
    unsigned count;
    Group captures[];
} LinePattern;

const char *field_name(Field field) {
    static const char *const names[FIELD_COUNT] = {"step",
                                                   "samples",
                                                   "total",
                                                   "epochs",
                                                   "epoch",
                                                   "last",
                                                   "window",
                                                   "mean",
                                                   "interval",
                                                   "elapsed",
                                                   "time",
                                                   "rate",
                                                   "sample_rate",
                                                   "eta",
                                                   "data_mean",
                                                   "data",
                                                   [FIELD_CLOCK] = "clock",
                                                   "other"};
    return names[field] ? names[field] : step_part_name(field - FIELD_FIRST_PART);
}

static void pattern_free(gpointer data) {
    LinePattern *pattern = data;
    regex_free(pattern->regex);
    g_free(pattern);
}

Format *format_new(const char *name, const char *title) {
    Format *format = g_new0(Format, 1);
    format->name = g_strdup(name);
    format->title = g_strdup(title);
    format->patterns = g_ptr_array_new_with_free_func(pattern_free);
    return format;
}

void format_free(Format *format) {
    if (format) {
        g_free(format->name);
        g_free(format->title);
        g_free(format->framework);
        g_free(format->throughput_unit);
        g_ptr_array_unref(format->patterns);
        g_free(format);
    }
}

static bool capture_from_name(const char *name, Group *capture) {
    static const struct {
        const char *suffix;
        double scale;
    } units[] = {{"", 1}, {"_ms", 1e-3}, {"_min", 60}, {"_h", 3600}};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        for (size_t i = 0; g_str_has_prefix(name, field_name(field)) && i < G_N_ELEMENTS(units);
             i++) {
            if (strcmp(name + strlen(field_name(field)), units[i].suffix) == 0) {
                bool large =
                    field <= FIELD_EPOCH || field == FIELD_SAMPLE_RATE || units[i].scale < 1;
                bool is_rate = field == FIELD_RATE || field == FIELD_SAMPLE_RATE;
                *capture =
                    (Group){capture->group, field, is_rate ? 1 / units[i].scale : units[i].scale,
                            large ? COMMA_GROUPS_THOUSANDS : COMMA_IS_DECIMAL};
                return true;
            }
        }
    }
    return false;
}

bool format_add_pattern(Format *format, const char *text, GError **error) {
    Regex *regex = regex_new(text, error);
    if (!regex)
        return false;
    unsigned count = regex_name_count(regex);
    LinePattern *pattern = g_malloc0(sizeof *pattern + count * sizeof(Group));
    pattern->regex = regex;
    pattern->count = count;
    g_ptr_array_add(format->patterns, pattern);
    for (unsigned i = 0; i < count; i++) {
        const char *name = regex_name(regex, i, &pattern->captures[i].group);
        if (!capture_from_name(name, &pattern->captures[i])) {
            g_set_error(error, PARSE_ERROR, PARSE_ERROR_PATTERN,
                        "no field is called '%s'; the usual ones are step, epoch, time, time_ms, "
                        "elapsed and rate",
                        name);
            return false;
        }
    }
    if (count == 0)
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_PATTERN,
                    "the pattern needs a named group, such as (?<time>[\\d.]+)");
    return count > 0;
}

void reading_put(Reading *reading, Field field, Number number, double scale) {
    number = (Number){number.value * scale, number.quantum * scale};
    double most = field == FIELD_CLOCK   ? HUGE_VAL
                  : field <= FIELD_EPOCH ? LIMIT_COUNTER
                                         : LIMIT_SECONDS;
    if (number.value >= 0 && number.value <= most && number.quantum <= most)
        reading_set(reading, field, number);
}

static void read_capture(const Group *capture, Span text, Reading *reading) {
    Number number;
    if (number_parse(text, capture->comma, &number))
        reading_put(reading, capture->field, number,
                    capture->field == FIELD_CLOCK ? clock_from_unix(number.value) / number.value
                                                  : capture->scale);
}

bool format_may_fit(const Format *format, const Grams *grams) {
    for (guint p = 0; p < format->patterns->len; p++) {
        if (regex_may_fit(((const LinePattern *)format->patterns->pdata[p])->regex, grams))
            return true;
    }
    return false;
}

bool format_match(const Format *format, Matcher *matcher, Span line, Reading *reading,
                  Match *match) {
    for (guint p = 0; p < format->patterns->len; p++) {
        const LinePattern *pattern = format->patterns->pdata[p];
        if (!matcher_find(matcher, pattern->regex, line))
            continue;
        Span whole = matcher_group(matcher, 0);
        *match = (Match){whole, whole.start, false};
        reading->present = 0;
        for (const Group *capture = pattern->captures; capture < pattern->captures + pattern->count;
             capture++) {
            Span text = matcher_group(matcher, capture->group);
            if (text.length == 0)
                continue;
            read_capture(capture, text, reading);
            match->open_ended |= span_end(text) == span_end(line) && is_digit(span_end(text)[-1]);
            if (capture->field <= FIELD_EPOCH)
                match->counter_end = MAX(match->counter_end, span_end(text));
        }
        if (reading->present && whole.length > 0)
            return true;
    }
    return false;
}
