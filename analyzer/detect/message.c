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

/* A kind of message: its last line, and how many there were. */
typedef struct {
    const Mark *latest;
    guint count;
} Kind;

static GArray *kinds_of(const GArray *marks) {
    GArray *kinds = g_array_new(FALSE, TRUE, sizeof(Kind));
    for (guint m = 0; m < marks->len; m++) {
        const Mark *mark = &g_array_index(marks, Mark, m);
        if (!mark->message)
            continue;
        guint k = 0;
        while (k < kinds->len && g_array_index(kinds, Kind, k).latest->name != mark->name)
            k++;
        if (k == kinds->len)
            g_array_set_size(kinds, k + 1);
        g_array_index(kinds, Kind, k).latest = mark;
        g_array_index(kinds, Kind, k).count++;
    }
    return kinds;
}

void detect_messages(const Series *series) {
    g_autoptr(GArray) kinds = kinds_of(series->timeline->marks);
    uint32_t last_step_record = series->at[series->count - 1].record;
    for (guint k = 0; k < kinds->len; k++) {
        const Kind *kind = &g_array_index(kinds, Kind, k);
        /* What follows the last step may be why the run ended, so it is never left out. */
        if (k < MOST_KINDS || kind->latest->record >= last_step_record)
            add_message(series, kind->latest, kind->count);
    }
}
