#include "analyzer/runs/run.h"

enum {
    QUOTED_BYTES = 600
};

static void source_clear(gpointer data) {
    RunSource *source = data;
    g_free(source->path);
    g_free(source->origin);
    g_free(source->file);
    g_free(source->format);
    g_free(source->assumed);
}

static void quote_clear(gpointer quote) {
    g_free(((Quote *)quote)->text);
}

Run *run_new(const char *name) {
    Run *run = g_new0(Run, 1);
    run->name = g_strdup(name);
    run->sources = g_array_new(FALSE, FALSE, sizeof(RunSource));
    run->quotes = g_array_new(FALSE, FALSE, sizeof(Quote));
    g_array_set_clear_func(run->sources, source_clear);
    g_array_set_clear_func(run->quotes, quote_clear);
    run->timeline = timeline_new();
    run->telemetry = telemetry_new();
    run->facts = facts_new();
    return run;
}

void run_free(Run *run) {
    if (run) {
        g_free(run->name);
        g_array_unref(run->sources);
        g_array_unref(run->quotes);
        g_array_unref(run->facts);
        timeline_free(run->timeline);
        telemetry_free(run->telemetry);
        g_free(run);
    }
}

static int ascending(gconstpointer left, gconstpointer right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void run_fetch_quotes(Run *run, GArray *wanted) {
    const RunSource *log = &g_array_index(run->sources, RunSource, 0);
    g_autoptr(Records) records = wanted->len > 0 ? records_open(log->file, log->mode, NULL) : NULL;
    g_array_sort(wanted, ascending);
    Record record;
    for (guint next = 0; records && next < wanted->len && records_next(records, &record, NULL);) {
        if (record.index < g_array_index(wanted, uint32_t, next))
            continue;
        Span text = span_trim(record.text);
        size_t length = MIN(text.length, (size_t)QUOTED_BYTES);
        while (length > 0 && length < text.length && (text.start[length] & 0xC0) == 0x80)
            length--;
        Quote quote = {record.index, record.line, span_to_text(span_head(text, length))};
        g_array_append_val(run->quotes, quote);
        while (next < wanted->len && g_array_index(wanted, uint32_t, next) <= record.index)
            next++;
    }
}
