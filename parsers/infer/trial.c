/* Picks, of the witnesses that were heard, those to time by. */
#include "parsers/infer/trial.h"

#include "parsers/infer/hearing.h"

static const double DOUBTFUL = 0.4;        /* even an ETA is better than a timer believed less */
static const double BELIEF_IN_PARTS = 0.7; /* their sum may leave something out */
static const double AS_FINE = 0.6; /* of the finest witness's values: it is on the same lines */
static const double IN_STEP = 0.9; /* likewise, for one on other lines to keep step with it */

static const double LEAST_DATA_SHARE = 0.05;

/* The most believed, and of those the finest, whose meaning is among `fields`; or -1. */
static int best_of(const Hearing *hearing, unsigned fields, double least_count) {
    int best = -1;
    double best_score = 0;
    for (guint w = 0; w < hearing->count; w++) {
        const Witness *witness = &hearing->witnesses[w];
        double score = witness->belief * sqrt(witness->behaviour.count);
        if (witness->belief >= LEAST_BELIEF && FIELD_BIT(witness->meaning) & fields &&
            witness->behaviour.count >= least_count && score > best_score) {
            best = (int)w;
            best_score = score;
        }
    }
    return best;
}

static void use(Hearing *hearing, int w) {
    if (w < 0)
        return;
    const Witness *witness = &hearing->witnesses[w];
    Trial *trial = hearing->trial;
    Use chosen = hearing->uses[w];
    chosen.field = witness->meaning;
    chosen.scale = witness->meaning == FIELD_RATE ? 1 / witness->scale : witness->scale;
    g_array_append_val(trial->uses, chosen);
    trial->confirmed |= witness_is_confirmed(witness);
    trial->per_step |= witness->claim == FIELD_LAST || witness->claim == FIELD_WINDOW ||
                       witness->claim == FIELD_RATE;
    trial->whole_epochs &= !trial->per_step;
    if (chosen.clue->of_epoch && witness->meaning == FIELD_INTERVAL && trial->epoch_length == 0 &&
        trial->counters.unit == UNIT_STEP)
        trial->epoch_length = witness->behaviour.spacing;
    if (trial->uses->len == 1) {
        trial->intervals = witness->pace.intervals;
        trial->belief = witness->belief;
        trial->timed_by = witness->meaning;
        trial->ambiguous = witness->ambiguous && !witness_is_confirmed(witness);
        trial->whole_epochs = witness->behaviour.once_an_epoch && encloses(witness) &&
                              (!hearing->runs_on || witness->behaviour.count * 2 <= trial->lines);
    }
}

/* The weightiest clue of that claim that comes with most lines; false if there is none. */
static bool use_unheard(Hearing *hearing, Field claim) {
    const GArray *clues = hearing->evidence->clues;
    const Stream *stream = hearing->trial->stream;
    const Clue *best = NULL;
    for (guint c = 0; c < clues->len; c++) {
        const Clue *clue = &g_array_index(clues, Clue, c);
        bool beside = clue->stream == stream || (!clue->stream->evaluates && !stream->heading);
        if (beside && clue->claim == claim && clue->weight >= LEAST_BELIEF &&
            claim_of(hearing, clue) == claim &&
            clue->column->count >= AS_FINE * stream->rows->len &&
            (!best || clue->weight > best->weight ||
             (clue->weight == best->weight && clue->stream == stream && best->stream != stream)))
            best = clue;
    }
    if (!best)
        return false;
    const Use *timer = hearing->trial->uses->len ? &g_array_index(hearing->trial->uses, Use,
                                                                  hearing->trial->uses->len - 1)
                                                 : NULL;
    double like_the_timer = timer && timer->clue->unit == 0 ? timer->scale : 1;
    double scale = claim == FIELD_SAMPLE_RATE ? 1 / best->unit
                   : best->unit > 0           ? best->unit
                                              : like_the_timer;
    g_array_append_vals(hearing->trial->uses,
                        &(Use){best, role_of(best->stream, stream), claim, scale}, 1);
    return true;
}

static void settle_for(Trial *trial, Field timed_by, double belief) {
    trial->timed_by = timed_by;
    trial->belief = belief;
    trial->intervals = trial->lines;
    trial->whole_epochs = trial->ambiguous = false;
}

/* Sub-timers too may cover one step or all since the line before. The largest decides. */
static void scale_parts(Hearing *hearing) {
    Use *parts = (Use *)hearing->trial->uses->data;
    guint count = hearing->trial->uses->len;
    const Use *largest = parts;
    for (const Use *part = parts; part < parts + count; part++) {
        if (column_usual_value(part->clue->column) > column_usual_value(largest->clue->column))
            largest = part;
    }
    Witness witness = hearing_alone(hearing, largest);
    hearing->trial->ambiguous = witness.ambiguous;
    for (guint p = 0; witness.meaning == FIELD_INTERVAL && p < count; p++)
        parts[p].scale /= witness.behaviour.spacing;
}

static void choose(Hearing *hearing) {
    const unsigned timers = FIELD_BIT(FIELD_LAST) | FIELD_BIT(FIELD_WINDOW) |
                            FIELD_BIT(FIELD_MEAN) | FIELD_BIT(FIELD_INTERVAL) |
                            FIELD_BIT(FIELD_RATE);
    const unsigned sorts[] = {FIELD_BIT(FIELD_CLOCK), FIELD_BIT(FIELD_ELAPSED), timers};
    Trial *trial = hearing->trial;
    double finest = 0;
    for (size_t s = 0; s < G_N_ELEMENTS(sorts); s++) {
        int w = best_of(hearing, sorts[s], 0);
        finest = fmax(finest, w < 0 ? 0 : hearing->witnesses[w].behaviour.count);
    }
    int eta = best_of(hearing, FIELD_BIT(FIELD_ETA), 0);
    int timer = best_of(hearing, ~(unsigned)FIELD_BIT(FIELD_ETA), 0);
    if (eta >= 0 && timer >= 0 && hearing->witnesses[timer].belief < DOUBTFUL)
        finest = 0;
    for (size_t s = 0; finest > 0 && s < G_N_ELEMENTS(sorts); s++) {
        int w = best_of(hearing, sorts[s], AS_FINE * finest);
        if (w >= 0 && (hearing->uses[w].role == LINE_COUNTS ||
                       hearing->witnesses[w].behaviour.count >= IN_STEP * finest))
            use(hearing, w);
    }
    bool timed = trial->uses->len > 0;
    if (timed && trial->lines == 1)
        use_unheard(hearing, FIELD_CLOCK); /* it times nothing, but dates what follows */
    bool has_parts = false;
    for (Field part = FIELD_FIRST_PART;
         (!timed || finest >= AS_FINE * trial->lines) && part < FIELD_CLOCK; part++)
        has_parts |= use_unheard(hearing, part) && part != FIELD_FIRST_PART + STEP_SAVE;
    if (!timed && has_parts) {
        settle_for(trial, FIELD_WINDOW, BELIEF_IN_PARTS);
        use_unheard(hearing, FIELD_DATA);
        trial->per_step = true;
        scale_parts(hearing);
    } else if (!timed) {
        g_array_set_size(trial->uses, 0);
        use(hearing, eta);
    }
    if (trial->uses->len == 0 && use_unheard(hearing, FIELD_SAMPLE_RATE)) {
        settle_for(trial, FIELD_SAMPLE_RATE, g_array_index(trial->uses, Use, 0).clue->weight);
    } else if ((timed ? finest >= AS_FINE * trial->lines : !has_parts) &&
               use_unheard(hearing, FIELD_DATA) && trial->uses->len == 1) {
        settle_for(trial, FIELD_DATA,
                   g_array_index(trial->uses, Use, 0).clue->unit > 0 ? LEAST_BELIEF : 0);
    }
}

/* "Epoch: 2, Steps: 111": the largest count of steps that stays the same from epoch to epoch. */
static double stated_epoch_length(const Evidence *evidence, const Stream *epochs) {
    double length = 0;
    for (guint s = 0; s < evidence->streams->len; s++) {
        const Stream *stream = evidence->streams->pdata[s];
        for (guint c = 0; stream->rows->len == epochs->rows->len && c < stream->columns->len; c++) {
            const Column *column = stream->columns->pdata[c];
            double first = column_value(column, 0);
            if (!stream->evaluates && column->is_whole && column->count > 1 &&
                first == column_value(column, stream->rows->len - 1) &&
                label_says(evidence->lexicon, column, WORD_STEP))
                length = fmax(length, first);
        }
    }
    return length;
}

/* Epoch lines that also give the time of a step say how many steps make an epoch. */
static void find_epoch_length(Hearing *hearing) {
    int leader = best_of(hearing, ~(unsigned)FIELD_BIT(FIELD_ETA), 0);
    const GArray *clues = hearing->evidence->clues;
    if (hearing->trial->timed_by != FIELD_CLOCK) /* which counts the validation in */
        hearing->trial->epoch_length =
            stated_epoch_length(hearing->evidence, hearing->trial->stream);
    for (guint c = 0; leader >= 0 && c < clues->len; c++) {
        const Clue *clue = &g_array_index(clues, Clue, c);
        if (clue->stream != hearing->trial->stream ||
            (clue->claim != FIELD_LAST && clue->claim != FIELD_WINDOW && clue->claim != FIELD_RATE))
            continue;
        double value = column_usual_value(clue->column);
        double step =
            (clue->claim == FIELD_RATE ? 1 / value : value) * (clue->unit > 0 ? clue->unit : 1);
        hearing->trial->epoch_length = step > 0 ? hearing->witnesses[leader].pace.usual / step : 0;
    }
}

/* Beside an epoch's time, a far smaller data time is that of one batch. */
static void use_data_time_of_epochs(Hearing *hearing) {
    Trial *trial = hearing->trial;
    const GArray *clues = hearing->evidence->clues;
    for (guint c = 0; trial->timed_by == FIELD_LAST && trial->uses->len == 1 && c < clues->len;
         c++) {
        const Clue *clue = &g_array_index(clues, Clue, c);
        Use timer = g_array_index(trial->uses, Use, 0);
        if (clue->claim != FIELD_DATA || clue->stream != timer.clue->stream ||
            clue->unit != timer.clue->unit)
            continue;
        double share = column_usual_value(clue->column) / column_usual_value(timer.clue->column);
        if (share >= LEAST_DATA_SHARE && share < 1)
            g_array_append_vals(trial->uses, &(Use){clue, timer.role, FIELD_DATA, timer.scale}, 1);
    }
}

static void find_epoch_total(Hearing *hearing) {
    double most_belief = 0;
    for (guint w = 0; w < hearing->count; w++) {
        const Witness *witness = &hearing->witnesses[w];
        const Clue *clue = hearing->uses[w].clue;
        if (witness->meaning == FIELD_INTERVAL && witness->behaviour.once_an_epoch &&
            clue->stream != hearing->trial->stream &&
            witness->belief >= fmax(LEAST_BELIEF, most_belief)) {
            most_belief = witness->belief;
            hearing->trial->epoch_total = column_usual_value(clue->column) * witness->scale;
        }
    }
}

Trial trial_run(const Evidence *evidence, const Stream *stream, Counters counters) {
    Trial trial = {
        .stream = stream, .counters = counters, .uses = g_array_new(FALSE, FALSE, sizeof(Use))};
    g_autoptr(Hearing) hearing = hearing_hold(evidence, &trial);
    if (trial.lines == 0)
        return trial;
    choose(hearing);
    trial.per_step |= counters.unit == UNIT_LINE &&
                      lexicon_finds(evidence->lexicon, WORD_OF_ONE_BATCH, stream->example);
    if (counters.unit == UNIT_EPOCH) {
        find_epoch_length(hearing);
        use_data_time_of_epochs(hearing);
    } else if (!trial.whole_epochs) {
        find_epoch_total(hearing);
    }
    return trial;
}

void trial_clear(Trial *trial) {
    g_array_unref(trial->uses);
}
