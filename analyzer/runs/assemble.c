#include "analyzer/runs/assemble.h"

#include "analyzer/detect/stats.h"

/* Intervals and both kinds of sample open with their clock. */
static double *clock_at(GArray *items, guint i) {
    return (double *)(items->data + (size_t)i * g_array_get_element_size(items));
}

static ClockSpan span_of_clocks(GArray *items, ClockKind kind) {
    ClockSpan span = {kind, INFINITY, -INFINITY};
    for (guint i = 0; kind != CLOCK_NONE && i < items->len; i++) {
        double clock = *clock_at(items, i);
        span.from = clock < span.from ? clock : span.from;
        span.to = clock > span.to ? clock : span.to;
    }
    return span.from <= span.to ? span : (ClockSpan){CLOCK_NONE, NAN, NAN};
}

static Outline outline_of(const Source *source) {
    const Telemetry *telemetry = source->telemetry;
    if (telemetry) {
        return (Outline){FILE_TELEMETRY,
                         telemetry->gpu->len ? span_of_clocks(telemetry->gpu, telemetry->gpu_clock)
                                             : span_of_clocks(telemetry->io, telemetry->io_clock),
                         0, 0};
    }
    GArray *steps = source->timeline->steps;
    const Interval *first = &g_array_index(steps, Interval, 0);
    ClockSpan clock = span_of_clocks(steps, source->timeline->clock_kind);
    clock.from -= first->seconds;
    return (Outline){FILE_LOG, clock, first->step, first[steps->len - 1].step};
}

Source *assemble_read(Found *file, const ReadOptions *options) {
    Source *source = source_read(file->file, options, &file->error);
    if (source)
        file->outline = outline_of(source);
    return source;
}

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

/* A further log of the same job is a later attempt. Its lines are not quoted. */
static void append_attempt(Run *run, Timeline *later) {
    uint32_t base =
        g_array_index(run->timeline->steps, Interval, run->timeline->steps->len - 1).record;
    base = MAX(base, g_array_index(run->sources, RunSource, 0).records);
    for (guint i = 0; i < later->steps->len; i++)
        g_array_index(later->steps, Interval, i).record += base;
    for (guint i = 0; i < later->marks->len; i++)
        g_array_index(later->marks, Mark, i).record += base;
    g_array_append_vals(run->timeline->steps, later->steps->data, later->steps->len);
    g_array_append_vals(run->timeline->evaluations, later->evaluations->data,
                        later->evaluations->len);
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

static void add_samples(GArray *all, GArray *samples, Alignment alignment, bool *aligned) {
    if (samples->len == 0)
        return;
    bool fits = alignment.fit == FIT_OVERLAPS || alignment.fit == FIT_OTHER_ZONE;
    for (guint i = 0; fits && i < samples->len; i++)
        *clock_at(samples, i) += alignment.shift;
    *aligned = fits && (all->len == 0 || *aligned);
    g_array_append_vals(all, samples->data, samples->len);
}

static void add_telemetry(Run *run, Telemetry *telemetry, const Found *file, const Found *first) {
    Alignment alignment = run_has_steps(run)
                              ? align_clocks(first->outline.clock, file->outline.clock)
                              : (Alignment){FIT_UNKNOWN, 0, 0};
    run->telemetry->gpu_clock = MAX(run->telemetry->gpu_clock, telemetry->gpu_clock);
    run->telemetry->io_clock = MAX(run->telemetry->io_clock, telemetry->io_clock);
    run->zone_shift = alignment.zone != 0 ? alignment.zone : run->zone_shift;
    add_samples(run->telemetry->gpu, telemetry->gpu, alignment, &run->gpu_aligned);
    add_samples(run->telemetry->io, telemetry->io, alignment, &run->io_aligned);
}

static void add_source(Run *run, Source *source, const Member *member, const Found *first) {
    const Found *file = member->file;
    for (guint i = 0; i < source->facts->len; i++) {
        const Fact *fact = &g_array_index(source->facts, Fact, i);
        facts_add(run->facts, fact->name, span_of(fact->value), file == first ? fact->line : 0);
    }
    if (source->telemetry)
        add_telemetry(run, source->telemetry, file, first);
    RunSource entry = {g_strdup(file->path),
                       g_strdup(file->origin),
                       g_strdup(file->file),
                       g_strdup(source->format),
                       g_strdup(source->assumed),
                       source->telemetry ? "telemetry" : add_log(run, source, file, first),
                       member->match,
                       file->identity,
                       file->modified,
                       source->records,
                       source->records_used,
                       source->mode};
    g_array_append_val(run->sources, entry);
}

Run *assemble_run(const Plan *plan, const ReadOptions *options, int workers) {
    Run *run = NULL;
    const Found *first = NULL;
    for (guint i = 0; i < plan->members->len; i++) {
        const Member *member = &g_array_index(plan->members, Member, i);
        g_autoptr(Source) source = assemble_read(member->file, options);
        if (source && !run) {
            g_autofree char *name = path_stem(member->file->path);
            g_autofree char *count = g_strdup_printf("%d", workers);
            run = run_new(name);
            first = member->file;
            if (workers >= 0)
                facts_add(run->facts, "workers", span_of(count), 0);
        }
        if (source)
            add_source(run, source, member, first);
    }
    return run;
}
