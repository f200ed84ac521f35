/* A record is a bar's frame, a timed line or a remark, tried in the likeliest order. */
#include "parsers/log/pass.h"

#include "parsers/bars/bar_reader.h"
#include "parsers/bars/choice.h"
#include "parsers/bars/epoch_total.h"
#include "parsers/bars/evaluations.h"
#include "parsers/bars/numbering.h"
#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/log/epochs.h"
#include "parsers/log/legs.h"

enum {
    RECORDS_BETWEEN_CHECKS = 64,
    LONG_SILENCE = 4096, /* records; few validations print so many */
    MOST_READERS = 8,
};

struct Pass {
    Source *source;
    const ReadOptions *options;
    GArray *marks;
    Remarks remarks;
    GPtrArray *lines; /* of LineReader */
    BarReader *bars;  /* NULL with --pattern */
    bool bars_first;
    uint32_t bar_records;
    const GArray *cell_ends;
    guint cell;       /* of a notebook, that the last record was in */
    uint32_t silence; /* records since the last that timed anything */
};

Pass *pass_new(const Intake *intake) {
    Pass *pass = g_new(Pass, 1);
    *pass = (Pass){.source = intake->source,
                   .options = intake->options,
                   .cell_ends = intake->cell_ends,
                   .marks = g_array_new(FALSE, FALSE, sizeof(Mark)),
                   .lines = g_ptr_array_new_with_free_func((GDestroyNotify)line_reader_free)};
    remarks_init(&pass->remarks, intake->lexicon, pass->source->facts, pass->marks);
    if (!intake->options->pattern)
        pass->bars = bar_reader_new(&pass->remarks, intake->options->bar);
    return pass;
}

void pass_free(Pass *pass) {
    g_ptr_array_unref(pass->lines);
    bar_reader_free(pass->bars);
    g_array_unref(pass->marks);
    g_free(pass);
}

void pass_follow(Pass *pass, Survey *survey) {
    for (guint i = 0; i < survey->layouts->len; i++) {
        LineLayout *layout = &g_array_index(survey->layouts, LineLayout, i);
        g_ptr_array_add(pass->lines,
                        line_reader_new(*layout, &pass->remarks, pass->options->steps_per_epoch));
        layout->recipe = NULL;
    }
    pass->bars_first = survey->frames > 0;
    pass->silence = 0;
}

static bool within_limits(const Pass *pass, GError **error) {
    size_t held = pass->bars ? bar_reader_size(pass->bars) : 0;
    for (guint i = 0; i < pass->lines->len; i++)
        held += line_reader_size(pass->lines->pdata[i]);
    if (held > LIMIT_MEASUREMENTS) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT,
                    "more than %d timed lines; split the file", LIMIT_MEASUREMENTS);
        return false;
    }
    if (matcher_abandoned(pass->remarks.lexicon.matcher) > LIMIT_ABANDONED_MATCHES) {
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT,
                    "a pattern backtracks too much on these lines");
        return false;
    }
    return true;
}

static bool take_frame(Pass *pass, const Record *record) {
    bool taken = pass->bars && bar_reader_take(pass->bars, record);
    pass->bar_records += taken;
    return taken;
}

static bool take_line(Pass *pass, const Record *record) {
    for (guint i = 0; i < pass->lines->len; i++) {
        if (line_reader_take(pass->lines->pdata[i], record))
            return true;
    }
    return false;
}

/* Each cell of a notebook is run by itself: perhaps much later, perhaps on another model. */
static void follow_cells(Pass *pass, const Record *record) {
    guint before = pass->cell;
    while (pass->cell < pass->cell_ends->len &&
           g_array_index(pass->cell_ends, gsize, pass->cell) <= (gsize)record->offset)
        pass->cell++;
    if (pass->cell > before)
        remarks_note_restart(&pass->remarks, record);
}

bool pass_take(void *state, const Record *record, GError **error) {
    Pass *pass = state;
    if (pass->cell_ends)
        follow_cells(pass, record);
    bool taken = pass->bars_first ? take_frame(pass, record) || take_line(pass, record)
                                  : take_line(pass, record) || take_frame(pass, record);
    if (!taken)
        remarks_hear(&pass->remarks, record);
    pass->silence = taken ? 0 : pass->silence + 1;
    return record->index % RECORDS_BETWEEN_CHECKS || within_limits(pass, error);
}

bool pass_has_lost_track(const Pass *pass) {
    return pass->silence >= LONG_SILENCE && pass->lines->len < MOST_READERS &&
           !pass->options->pattern;
}

/* Rounding can leave a difference at or below zero, which times nothing. */
static void drop_empty_intervals(GArray *intervals) {
    Interval *all = (Interval *)intervals->data;
    guint kept = 0;
    uint32_t owed_flags = STARTS_ATTEMPT;
    for (guint i = 0; i < intervals->len; i++) {
        if (all[i].seconds > 1e-9 && all[i].steps > 0) {
            all[kept] = all[i];
            all[kept].data_seconds = CLAMP(all[i].data_seconds, 0, all[i].seconds);
            all[kept++].flags |= owed_flags;
            owed_flags = 0;
        } else {
            owed_flags |= all[i].flags & (STARTS_ATTEMPT | STARTS_EPOCH);
        }
    }
    g_array_set_size(intervals, kept);
}

static Leg finish_lines(Pass *pass) {
    g_autoptr(GArray) legs = g_array_new(FALSE, FALSE, sizeof(Leg));
    for (guint i = 0; i < pass->lines->len; i++) {
        Leg leg = line_reader_finish(pass->lines->pdata[i]);
        drop_empty_intervals(leg.timeline->steps);
        g_array_append_val(legs, leg);
    }
    return legs->len > 0 ? legs_join(legs) : (Leg){.timeline = timeline_new()};
}

bool pass_finish(Pass *pass) {
    Source *source = pass->source;
    Leg leg = finish_lines(pass);
    BarLog *log = pass->bars ? bar_reader_finish(pass->bars) : NULL;
    const Bar *first = log ? bar_choice_settle(log, pass->options->bar != NULL) : NULL;
    if (first && !pass->options->bar)
        bar_choice_heed_lines(log, leg.timeline);
    if (first && (pass->options->bar || bar_choice_beats_lines(log, first, leg.timeline))) {
        timeline_free(leg.timeline);
        leg = (Leg){.timeline = timeline_new(), .format = first->format};
        bars_number_steps(log, first, source->facts, leg.timeline);
        drop_empty_intervals(leg.timeline->steps);
    }
    g_autoptr(Timeline) timeline = leg.timeline;
    if (timeline->steps->len == 0 || !leg.format)
        return false;
    remarks_settle(&pass->remarks, timeline->steps->len);
    g_array_unref(timeline->marks);
    timeline->marks = g_array_ref(pass->marks);
    epochs_settle(timeline, &pass->remarks, pass->options->steps_per_epoch);
    if (log) {
        bars_add_evaluations(log, timeline);
        bars_note_epoch_total(log, timeline);
    }
    source->timeline = g_steal_pointer(&timeline);
    source->records_used += pass->bar_records + leg.records;
    source_name_format(source, leg.format->name, leg.assumed);
    if (leg.format->framework)
        facts_add(source->facts, "framework", span_of(leg.format->framework), 0);
    return true;
}
