/* Finds the work outside the model that has most stack samples. If a pattern of the log is about as
 * large, that work is its evidence; else it is a pattern of its own. */
#include "analyzer/detect/inquiry.h"

#include <stdlib.h>

enum {
    LEAST_STACKS = 50
};

static const double HOT_SHARE = 0.15;
static const double HOT_NEEDED_SHARE = 0.5;  /* for the optimizer and communication */
static const double LEAST_MODEL_SHARE = 0.1; /* below it, the user's own lines may be the model */
static const double ALIKE = 2; /* times: sampling is rough, and so is a healthy pace */

typedef struct {
    const char *kind;
    const Entity *busiest;
    double samples;
} Work;

static bool is_of_kind(const Entity *place, const char *kind) {
    return place->kind == ENTITY_CODE &&
           span_is((Span){place->label, strcspn(place->label, " ")}, kind);
}

static double samples_in(const Entity *place) {
    double samples = 0;
    for (guint i = 0; i < entity_length(place); i++)
        samples += entity_value(place, CODE_SAMPLES, i);
    return samples;
}

static Work work_of(const GPtrArray *entities, const char *kind) {
    Work work = {kind, NULL, 0};
    for (guint e = 0; e < entities->len; e++) {
        const Entity *place = entities->pdata[e];
        if (!is_of_kind(place, kind))
            continue;
        work.samples += samples_in(place);
        if (!work.busiest || samples_in(place) > samples_in(work.busiest))
            work.busiest = place;
    }
    return work;
}

/* Of the user's own code, only the busiest line counts, with what else is at that line. */
static double samples_at_line(const GPtrArray *entities, const Entity *line) {
    const char *file = line ? strrchr(line->name, '(') : NULL;
    double samples = 0;
    for (guint e = 0; file && e < entities->len; e++) {
        const Entity *place = entities->pdata[e];
        if (is_of_kind(place, "own") && g_str_has_suffix(place->name, file))
            samples += samples_in(place);
    }
    return samples;
}

static void cite(Figures *figures, Work work, double total) {
    const char *package = strchr(work.busiest->label, ' ');
    figures->hot_part = work.kind;
    figures->hot_share = work.samples / total;
    figures->hot_place = *work.busiest->name ? g_intern_string(work.busiest->name) : NULL;
    figures->hot_package = package ? g_intern_string(package + 1) : NULL;
}

static bool explains_a_pattern(const Inquiry *inquiry, Work work, double total) {
    for (guint p = 0; p < inquiry->patterns->len; p++) {
        Pattern *pattern = inquiry->patterns->pdata[p];
        double ratio = work.samples / total / pattern->share;
        bool is_timed =
            pattern->from_log && !pattern->figures.hot_part && pattern->share >= WARNING_SHARE;
        if (is_timed && ratio >= 1 / ALIKE && ratio <= ALIKE) {
            cite(&pattern->figures, work, total);
            return true;
        }
    }
    return false;
}

static void weigh(const Inquiry *inquiry, Work work, double total, double least) {
    /* While a GPU works, the process waits for it at whichever line asks for a result. */
    double util = inquiry->gpu ? inquiry->gpu->util : NAN;
    double waiting = g_str_equal(work.kind, "own") ? fmax(util / 100, 0) : 0;
    double share =
        fmin(work.samples / total * (1 - inquiry->work_share) - waiting, inquiry_room(inquiry));
    bool is_loading = g_str_equal(work.kind, "loading");
    if (!work.busiest || explains_a_pattern(inquiry, work, total) || share < least ||
        patterns_find(inquiry->patterns, PATTERN_HOT_SPOT) ||
        (is_loading && (patterns_find(inquiry->patterns, PATTERN_DATA_WAIT) ||
                        patterns_find(inquiry->patterns, PATTERN_CPU_BOUND))))
        return;
    Pattern *pattern = inquiry_add_of_host(inquiry, PATTERN_HOT_SPOT);
    pattern->share = share;
    pattern->figures.count = total;
    pattern->figures.util = util;
    pattern->figures.tentative = false;
    cite(&pattern->figures, work, total);
}

static int most_samples_first(const void *left, const void *right) {
    double more = ((const Work *)right)->samples - ((const Work *)left)->samples;
    return more != 0 ? (more > 0) - (more < 0)
                     : strcmp(((const Work *)left)->kind, ((const Work *)right)->kind);
}

void detect_in_stacks(const Inquiry *inquiry, Figures *summary) {
    enum {
        OWN,
        OPTIMIZER
    };
    static const char *const kinds[] = {
        [OWN] = "own", [OPTIMIZER] = "optimizer", "communication", "logging", "save", "loading"};
    const GPtrArray *entities = inquiry->run->entities;
    Work works[G_N_ELEMENTS(kinds)];
    double model = work_of(entities, "model").samples;
    double total = model;
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        works[k] = work_of(entities, kinds[k]);
        total += works[k].samples;
    }
    if (total < LEAST_STACKS)
        return;
    summary->stack_samples = total;
    summary->model_share = (model + works[OPTIMIZER].samples) / total;
    works[OWN].samples = samples_at_line(entities, works[OWN].busiest);
    qsort(works, G_N_ELEMENTS(works), sizeof *works, most_samples_first);
    for (size_t k = 0; k < G_N_ELEMENTS(works); k++) {
        bool is_needed =
            g_str_equal(works[k].kind, "optimizer") || g_str_equal(works[k].kind, "communication");
        bool may_be_model =
            g_str_equal(works[k].kind, "own") && summary->model_share < LEAST_MODEL_SHARE;
        if (!is_needed || works[k].samples / total >= HOT_NEEDED_SHARE)
            weigh(inquiry, works[k], total, may_be_model ? INFINITY : HOT_SHARE);
    }
}
