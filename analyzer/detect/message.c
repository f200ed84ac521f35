/* The errors and warnings that a log prints: one pattern for each kind, at its last line. */
#include "analyzer/detect/detectors.h"

enum {
    MOST_KINDS = 6 /* more would bury the findings that have a cost */
};

static void add_message(const Series *series, const Mark *mark, guint count) {
    guint next = 0;
    while (next < series->count && series->at[next].record <= mark->record)
        next++;
    guint i = next > 0 ? next - 1 : 0;
    Pattern *pattern = series_add_pattern(series, PATTERN_MESSAGE, i, i, i);
    pattern_cite(pattern, mark->record, mark->line);
    pattern->figures.message = mark->name;
    pattern->figures.count = count;
    pattern->figures.first_step = series->at[i].step;
    pattern->figures.before_training = next == 0;
    pattern->figures.ends_log = next == series->count;
}

void detect_messages(const Series *series) {
    const GArray *marks = series->timeline->marks;
    const Mark *latest[MOST_KINDS] = {0};
    guint counts[MOST_KINDS] = {0};
    for (guint m = 0; m < marks->len; m++) {
        const Mark *mark = &g_array_index(marks, Mark, m);
        if (!mark->message)
            continue;
        guint kind = 0;
        while (kind < MOST_KINDS && latest[kind] && latest[kind]->name != mark->name)
            kind++;
        if (kind < MOST_KINDS) {
            latest[kind] = mark;
            counts[kind]++;
        }
    }
    for (guint kind = 0; kind < MOST_KINDS && latest[kind]; kind++)
        add_message(series, latest[kind], counts[kind]);
}
