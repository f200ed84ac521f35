/* A line that does not open as the log's lines do continues the one before, if that was full. */
#include "parsers/io/unwrap.h"

#include "parsers/text/span.h"

enum {
    OPENING_TOKENS = 4,
    NARROWEST_TERMINAL = 40,
    MOST_LINES = 4000, /* blank ones included; the search for their opening is quadratic */
};

static const double FULL = 0.7; /* of the next line's width: letters differ in theirs */

/* How a line opens, with every number alike: "iter 10 ||" and "iter 990 ||" agree. */
static guint opening_of(const char *line) {
    guint hash = 0;
    int tokens = 0;
    for (const char *at = line; *at && tokens < OPENING_TOKENS; at++) {
        if (*at == ' ' || (is_digit(*at) && is_digit(at[1])))
            continue;
        hash = hash * 31 + (is_digit(*at) ? '0' : (guint)(uint8_t)*at);
        tokens += !is_letter(*at) || !is_letter(at[1]);
    }
    return hash;
}

static unsigned count_openings(char **lines, guint opening) {
    unsigned count = 0;
    for (; *lines; lines++)
        count += **lines && opening_of(*lines) == opening;
    return count;
}

/* Log lines and their continuations recur about equally often, and the log line comes first. */
static guint log_line_opening(char **lines) {
    guint best = 0;
    unsigned best_count = 0;
    for (char **line = lines; *line; line++) {
        unsigned count = **line ? count_openings(lines, opening_of(*line)) : 0;
        if (count > best_count + best_count / 2) {
            best = opening_of(*line);
            best_count = count;
        }
    }
    return best;
}

static glong width_of(const char *line) {
    return g_utf8_validate(line, -1, NULL) ? g_utf8_strlen(line, -1) : (glong)strlen(line);
}

/* A terminal cuts every long line at one width, even inside a number. 0 if lines end at words. */
static glong terminal_width(char **lines, guint opening) {
    glong width = 0;
    for (char **line = lines; *line; line++) {
        if (!**line || opening_of(*line) != opening)
            continue;
        if (width > 0 && width_of(*line) != width)
            return 0;
        width = width_of(*line);
    }
    return width >= NARROWEST_TERMINAL ? width : 0;
}

static bool continues_number(const GString *before, const char *line) {
    return before->len > 0 && strchr("0123456789.:/", before->str[before->len - 1]) &&
           strchr("0123456789.:/", line[0]);
}

static bool had_room_for(const char *line, const char *next) {
    return (double)width_of(line) + (double)strcspn(next, " ") < FULL * (double)width_of(next);
}

/* The paste's lines, blank ones included. */
static GStrv lines_of(const Backlog *paste) {
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t line = 1;
    for (guint i = 0; i < backlog_length(paste) && backlog_at(paste, i)->line < MOST_LINES; i++) {
        const Record *record = backlog_at(paste, i);
        if (i > 0 && record->line == line)
            g_string_append_c(text, '\r');
        for (; line < record->line; line++)
            g_string_append_c(text, '\n');
        g_string_append(text, record->text.start);
    }
    return g_strsplit(text->str, "\n", -1);
}

GString *unwrap_lines(const Backlog *paste) {
    g_auto(GStrv) lines = lines_of(paste);
    guint opening = log_line_opening(lines);
    glong width = terminal_width(lines, opening);
    GString *out = g_string_new(NULL);
    unsigned owed_line_ends = 0;
    for (size_t i = 0; lines[i]; i++, owed_line_ends++) {
        bool continues = i > 0 && *lines[i] && *lines[i - 1] && opening_of(lines[i]) != opening &&
                         !had_room_for(lines[i - 1], lines[i]);
        for (; !continues && owed_line_ends > 0; owed_line_ends--)
            g_string_append_c(out, '\n');
        bool cut_anywhere = continues && width_of(lines[i - 1]) == width;
        if (continues && !cut_anywhere && !(width > 0 && continues_number(out, lines[i])))
            g_string_append_c(out, ' ');
        g_string_append(out, lines[i]);
    }
    return g_string_append_c(out, '\n');
}
