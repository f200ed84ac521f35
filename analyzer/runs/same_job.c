/* Compares outlines. A record that is coarser begins later and may end sooner, by an interval. */
#include "analyzer/runs/same_job.h"

enum {
    MUCH_FINER = 3 /* times the measurements: then a log wins, though it has no clock */
};

static const double SAME_LENGTH = 0.15; /* a bar leaves out what passes between epochs */
static const double SAME_END = 0.02;
static const double MOST_SLACK = 0.5;

/* The share of the run by which either may fall short. */
static double slack_of(const Outline *a, const Outline *b) {
    uint32_t fewest = MIN(a->tracker == TRACKER_TRAINER_STATE ? G_MAXUINT32 : a->measurements,
                          b->tracker == TRACKER_TRAINER_STATE ? G_MAXUINT32 : b->measurements);
    return fmin(1.0 / fewest, MOST_SLACK);
}

static bool are_alike(double a, double b, double share) {
    return fabs(a - b) <= share * fmax(a, b);
}

/* With no clock to go by, they must at least lie in one project. */
static bool lie_together(const Found *clockless, const Found *other) {
    g_autofree char *folder = g_path_get_dirname(clockless->origin);
    g_autofree char *above = g_path_get_dirname(folder);
    return g_str_has_prefix(other->origin, above);
}

/* Two records of one kind are never one job. */
static bool are_of_one_job(const Found *a, const Found *b) {
    const Outline *one = &a->outline;
    const Outline *other = &b->outline;
    if (one->tracker == other->tracker)
        return false;
    if (one->kind == FILE_TELEMETRY || other->kind == FILE_TELEMETRY)
        return align_clocks(one->clock, other->clock).fit == FIT_OVERLAPS;
    double slack = slack_of(one, other);
    bool same_steps = one->unit == other->unit &&
                      are_alike(one->last_step + 1.0, other->last_step + 1.0, SAME_END + slack);
    if ((!same_steps && one->unit == other->unit) ||
        !are_alike(one->seconds, other->seconds, (same_steps ? 2 : 1) * SAME_LENGTH + slack))
        return false;
    Alignment alignment = align_clocks(one->clock, other->clock);
    if (alignment.fit == FIT_UNKNOWN)
        return same_steps && are_alike(one->seconds, other->seconds, SAME_LENGTH + slack) &&
               (one->clock.kind == CLOCK_NONE ? lie_together(a, b) : lie_together(b, a));
    return alignment.fit != FIT_APART && fabs(one->clock.to - other->clock.to - alignment.shift) <=
                                             (SAME_END + slack) * one->seconds + 1;
}

/* A tracker's clock is exact, and any clock lines the telemetry up. */
static double worth_of(const Outline *outline) {
    double clock = outline->clock.kind == CLOCK_NONE  ? 1
                   : outline->tracker == TRACKER_NONE ? MUCH_FINER - 1
                                                      : MUCH_FINER;
    return outline->measurements * clock;
}

static bool times_job_better(const Outline *a, const Outline *b) {
    bool counts_steps[] = {a->kind == FILE_LOG && a->unit == UNIT_STEP && a->measurements > 1,
                           b->kind == FILE_LOG && b->unit == UNIT_STEP && b->measurements > 1};
    return counts_steps[0] != counts_steps[1] ? counts_steps[0] : worth_of(a) > worth_of(b);
}

/* The one file of that tracker, or the one plain log, that may be of the same job; else NULL. */
static Found *only_twin(const GPtrArray *files, const Found *file, Tracker tracker) {
    Found *twin[2] = {0}; /* without a clock, and with one */
    guint count[2] = {0};
    for (guint i = 0; i < files->len; i++) {
        Found *other = files->pdata[i];
        bool has_clock = other->outline.clock.kind != CLOCK_NONE;
        if (other->outline.tracker == tracker && are_of_one_job(file, other)) {
            twin[has_clock] = other;
            count[has_clock]++;
        }
    }
    return count[count[true] > 0] == 1 ? twin[count[true] > 0] : NULL;
}

/* Jobs that ran side by side look alike, so a match must be the only one both ways. */
GHashTable *same_job_leaders(const GPtrArray *files) {
    GHashTable *leaders = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        Found *file = files->pdata[i];
        if (file->outline.tracker == TRACKER_NONE || g_hash_table_contains(leaders, file))
            continue;
        Found *job[TRACKER_COUNT] = {0};
        Found *leader = job[file->outline.tracker] = file;
        for (Tracker tracker = 0; tracker < TRACKER_COUNT; tracker++) {
            Found *twin = job[tracker] ? NULL : only_twin(files, file, tracker);
            if (!twin || g_hash_table_contains(leaders, twin) ||
                only_twin(files, twin, file->outline.tracker) != file)
                continue;
            job[tracker] = twin;
            leader = times_job_better(&twin->outline, &leader->outline) ? twin : leader;
        }
        bool has_twins = false;
        for (Tracker tracker = 0; tracker < TRACKER_COUNT; tracker++)
            has_twins |= job[tracker] && job[tracker] != file;
        for (Tracker tracker = 0; has_twins && tracker < TRACKER_COUNT; tracker++) {
            if (job[tracker])
                g_hash_table_insert(leaders, job[tracker], leader);
        }
    }
    return leaders;
}
