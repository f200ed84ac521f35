/* The first log gives the steps; further ones are ranks or later attempts. */
#include "analyzer/runs/assemble.h"

#include "analyzer/runs/hosts.h"
#include "analyzer/runs/names.h"
#include "parsers/base/error.h"
#include "parsers/model/values.h"

enum {
    SHORT_ID = 8 /* digits, by which MLflow shows a run that has no name */
};

/* By the rank's own timer where it has one: every rank's clock runs at the slowest one's pace. */
static void add_rank(GArray *ranks, const Timeline *timeline, const char *path) {
    Mean seconds = {0};
    Mean data = {0};
    for (guint i = 1; i < timeline->steps->len; i++) {
        const Interval *interval = &g_array_index(timeline->steps, Interval, i);
        double steps = interval->steps;
        mean_add(&seconds, isnan(interval->timer) ? interval->seconds / steps : interval->timer,
                 steps);
        mean_add(&data, interval->data_seconds / steps, steps);
    }
    RankPace rank = {path_rank(path) >= 0 ? path_rank(path) : (int)ranks->len,
                     (int)timeline->steps->len - 1, mean_of(seconds), mean_of(data)};
    g_array_append_val(ranks, rank);
}

/* Marks and evaluations may follow the last step. */
static uint32_t last_record(const Timeline *timeline) {
    uint32_t last = g_array_index(timeline->steps, Interval, timeline->steps->len - 1).record;
    for (guint i = 0; i < timeline->evaluations->len; i++)
        last = MAX(last, g_array_index(timeline->evaluations, Interval, i).record);
    for (guint i = 0; i < timeline->marks->len; i++)
        last = MAX(last, g_array_index(timeline->marks, Mark, i).record);
    return last;
}

static void append_intervals(GArray *intervals, GArray *later, uint32_t base) {
    for (guint i = 0; i < later->len; i++)
        g_array_index(later, Interval, i).record += base;
    g_array_append_vals(intervals, later->data, later->len);
}

/* A further log of the same job is a later attempt. Its lines are not quoted. */
static void append_attempt(Run *run, Timeline *later) {
    uint32_t base = last_record(run->timeline);
    base = MAX(base, g_array_index(run->sources, RunSource, 0).records);
    append_intervals(run->timeline->steps, later->steps, base);
    append_intervals(run->timeline->evaluations, later->evaluations, base);
    for (guint i = 0; i < later->marks->len; i++)
        g_array_index(later->marks, Mark, i).record += base;
    g_array_append_vals(run->timeline->marks, later->marks->data, later->marks->len);
}

static const char *add_log(Run *run, Source *source, const Found *file, const Found *first) {
    if (!run_has_steps(run)) {
        timeline_free(run->timeline);
        run->timeline = g_steal_pointer(&source->timeline);
        return "log";
    }
    if (!outlines_cover_same_steps(&first->outline, &file->outline) ||
        path_rank(file->origin) < 0) {
        append_attempt(run, source->timeline);
        return "log";
    }
    if (run->timeline->ranks->len == 0)
        add_rank(run->timeline->ranks, run->timeline, first->origin);
    add_rank(run->timeline->ranks, source->timeline, file->origin);
    return "rank";
}

static void add_source(Run *run, const Member *member, const Found *first) {
    const Found *file = member->file;
    Source *source = file->source;
    for (guint i = 0; i < source->facts->len; i++) {
        const Fact *fact = &g_array_index(source->facts, Fact, i);
        if (!facts_find(run->facts, fact->name))
            facts_add(run->facts, fact->name, span_of(fact->value), file == first ? fact->line : 0);
    }
    bool repeats_steps =
        g_strcmp0(member->match, "job") == 0 || g_strcmp0(member->match, "recording") == 0;
    const char *role = source->timeline && !repeats_steps ? add_log(run, source, file, first)
                       : source->entities->len > 0        ? "telemetry"
                                                          : "settings";
    RunSource entry = {g_strdup(file->path),
                       g_strdup(file->origin),
                       found_is_one_file(file) ? g_strdup(file->file) : NULL,
                       g_strdup(source->format),
                       g_strdup(source->assumed),
                       role,
                       member->match,
                       file->identity,
                       file->modified,
                       source->records,
                       source->records_used};
    g_array_append_val(run->sources, entry);
}

static Run *start_run(const Found *first, int workers) {
    g_autofree char *name = first->source->name ? g_strdup(first->source->name)
                            : first->parts      ? g_path_get_basename(first->origin)
                                                : path_stem(first->path);
    if (first->parts && strspn(name, "0123456789abcdef") == (size_t)4 * SHORT_ID)
        name[SHORT_ID] = '\0';
    g_autofree char *count = g_strdup_printf("%d", workers);
    Run *run = run_new(name);
    run->transcript = g_steal_pointer(&first->source->transcript);
    if (workers >= 0)
        facts_add(run->facts, "workers", span_of(count), 0);
    return run;
}

/* Steps and epochs, or seconds and a throughput, cannot share a timeline. */
static void refuse_unlike_log(const Run *run, const Member *member) {
    Found *file = member->file;
    const Timeline *later = file->source ? file->source->timeline : NULL;
    if (!later || !run || !run_has_steps(run) || g_strcmp0(member->match, "option") != 0)
        return;
    if (later->unit == run->timeline->unit &&
        (later->basis == BASIS_THROUGHPUT) == (run->timeline->basis == BASIS_THROUGHPUT))
        return;
    g_set_error_literal(
        &file->error, PARSE_ERROR, PARSE_ERROR_LIMIT,
        "its pace is in another unit than the first log's, so --one-run leaves it out");
    g_clear_pointer(&file->source, source_free);
}

Run *assemble_run(const Plan *plan, int workers) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    Run *run = NULL;
    bool has_gauges = false;
    for (guint i = 0; i < plan->members->len; i++) {
        const Member *member = &g_array_index(plan->members, Member, i);
        refuse_unlike_log(run, member);
        if (!member->file->source)
            continue;
        if (has_gauges && member->file->source->tracker != TRACKER_NONE)
            g_ptr_array_set_size(member->file->source->entities, 0); /* of the same cards again */
        has_gauges |= member->file->source->tracker && member->file->source->entities->len > 0;
        g_ptr_array_add(files, member->file);
        run = run ? run : start_run(member->file, workers);
        add_source(run, member, files->pdata[0]);
    }
    if (run)
        hosts_join(run, files);
    for (guint i = 0; i < files->len; i++)
        g_clear_pointer(&((Found *)files->pdata[i])->source, source_free);
    return run;
}
