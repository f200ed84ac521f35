/* Follows the counter, lines every clue up with it, and picks the witnesses to time by. */
#include "parsers/infer/trial.h"

#include "parsers/base/limits.h"
#include "parsers/model/values.h"

enum {
    MOST_LINES = 16384, /* are enough to judge by */
    MOST_WITNESSES = 32,
    LEAST_SPARSE = 3 /* a time that comes once or twice may be anything */
};

static const double LEAST_BELIEF = 0.25;
static const double DOUBTFUL = 0.4; /* even an ETA is better than a timer believed less */
static const double AS_FINE = 0.6;  /* of the finest witness's values: it is on the same lines */
static const double IN_STEP = 0.9;  /* likewise, for one on other lines to keep step with it */
static const double LINES_A_STEP = 1.5; /* a timer printed more often belongs to finer steps */
static const double UNSUPPORTED =
    0.45; /* a factor, where a clock could have confirmed it and does not */

typedef struct {
    const Evidence *evidence;
    Trial *trial;
    Progression progression;
    GArray *positions; /* of Position */
    GArray *rows;      /* of guint, beside them: each line's row in the stream */
    Witness witnesses[MOST_WITNESSES];
    Use uses[MOST_WITNESSES];
    guint count;
} Hearing;

static Count *counts_of(const Evidence *evidence, const Stream *stream, Counters counters,
                        guint length) {
    Count *counts = g_new(Count, length + 1);
    const Column *step = counters.unit == UNIT_EPOCH ? counters.epoch : counters.step;
    const Mention *mentions = (const Mention *)evidence->mentions->data;
    for (guint n = 0, m = 0; n < length; n++) {
        guint i = counters.newest_first ? stream->rows->len - 1 - n : n;
        while (m < evidence->mentions->len && mentions[m].row < stream_row(stream, i))
            m++;
        double mentioned = m > 0 ? mentions[m - 1].epoch : NAN;
        counts[n] =
            (Count){floor(column_value(step, i)),
                    step && step->quanta ? fmax(g_array_index(step->quanta, double, i), 1) : 1,
                    column_value(counters.total, i),
                    counters.unit == UNIT_EPOCH ? NAN
                    : counters.epoch            ? floor(column_value(counters.epoch, i))
                                                : mentioned,
                    !counters.epoch,
                    0};
        if (!(counts[n].step >= 0 && counts[n].step <= LIMIT_COUNTER) || counts[n].epoch < 0 ||
            counts[n].epoch > LIMIT_COUNTER)
            counts[n].step = counts[n].epoch = NAN;
    }
    return counts;
}

static void follow_counter(Hearing *hearing) {
    Trial *trial = hearing->trial;
    const Stream *stream = trial->stream;
    guint length = MIN(stream->rows->len, (guint)MOST_LINES);
    g_autofree Count *counts = counts_of(hearing->evidence, stream, trial->counters, length);
    if (!trial->counters.step && trial->counters.unit != UNIT_EPOCH) {
        for (guint n = 0; n < length; n++)
            counts[n].epoch =
                trial->counters.epoch ? floor(column_value(trial->counters.epoch, n)) : NAN;
    }
    Counter counter = {.plan = counter_study(counts, length, trial->counters.unit != UNIT_EPOCH)};
    for (guint n = 0; n < length; n++) {
        Position position;
        guint row = trial->counters.newest_first ? stream->rows->len - 1 - n : n;
        if (counter_follow(&counter, counts[n], &position)) {
            trial->epochs += position.flags & STARTS_EPOCH && position.epoch != NO_EPOCH;
            g_array_append_val(hearing->positions, position);
            g_array_append_val(hearing->rows, row);
        }
    }
    trial->lines = hearing->positions->len;
    trial->epoch_length = trial->counters.unit == UNIT_STEP ? counter.plan.epoch_length : 0;
    hearing->progression = (Progression){(const Position *)hearing->positions->data, trial->lines,
                                         trial->counters.unit};
}

/* A line belongs to the counter before it, unless one stands before every counter and none after.
 */
static LineRole role_of(const Stream *other, const Stream *stream) {
    if (other == stream)
        return LINE_COUNTS;
    bool opens = stream_row(other, 0) < stream_row(stream, 0);
    bool closes =
        stream_row(other, other->rows->len - 1) > stream_row(stream, stream->rows->len - 1);
    return opens && !closes && other->rows->len * 2 > stream->rows->len ? LINE_LEADS : LINE_FOLLOWS;
}

/* The clue's value for each line of the progression, as the timekeeper will gather them. */
static double *line_up(const Hearing *hearing, const Clue *clue, LineRole role) {
    const Stream *stream = hearing->trial->stream;
    const guint *rows = (const guint *)hearing->rows->data;
    guint count = hearing->rows->len;
    double *values = g_new(double, count + 1);
    for (guint i = 0, next = 0; i < count; i++) {
        guint here = stream_row(stream, rows[i]);
        guint from = role != LINE_LEADS ? here : i > 0 ? stream_row(stream, rows[i - 1]) : 0;
        guint to = role == LINE_LEADS               ? here
                   : i + 1 < count                  ? stream_row(stream, rows[i + 1])
                   : stream->rows->len > MOST_LINES ? here + 1
                                                    : G_MAXUINT;
        values[i] = role == LINE_COUNTS ? column_value(clue->column, rows[i]) : NAN;
        for (; !hearing->trial->counters.newest_first && next < clue->stream->rows->len &&
               stream_row(clue->stream, next) < to;
             next++) {
            double value = column_value(clue->column, next);
            if (stream_row(clue->stream, next) >= from &&
                (isnan(values[i]) || (role == LINE_LEADS && !isnan(value))))
                values[i] = value;
        }
    }
    return values;
}

static bool is_part(Field claim) {
    return claim >= FIELD_DATA && claim < FIELD_CLOCK;
}

/* What the clue claims of this counter's steps; NO_FIELD if it is about others. */
static Field claim_of(const Hearing *hearing, const Clue *clue) {
    const Counters *counters = &hearing->trial->counters;
    bool of_steps =
        clue->claim == FIELD_LAST || clue->claim == FIELD_WINDOW || clue->claim == FIELD_RATE;
    if (clue->claim != FIELD_CLOCK && clue->stream != hearing->trial->stream &&
        clue->column->count > LINES_A_STEP * hearing->trial->stream->rows->len + 1)
        return NO_FIELD;
    if (counters->unit == UNIT_EPOCH)
        return of_steps || is_part(clue->claim) ? NO_FIELD
               : clue->of_epoch &&
                       hearing->progression.at[hearing->progression.count - 1].advance == 1
                   ? FIELD_TIME
                   : clue->claim;
    if (counters->unit == UNIT_SAMPLE || counters->unit == UNIT_TOKEN)
        return of_steps && counters->named ? NO_FIELD : clue->claim;
    return clue->claim;
}

static void call_witness(Hearing *hearing, const Clue *clue) {
    Field claim = claim_of(hearing, clue);
    if (claim == NO_FIELD || is_part(claim) || hearing->count == MOST_WITNESSES)
        return;
    LineRole role = role_of(clue->stream, hearing->trial->stream);
    double weight = clue->weight;
    if (clue->stream == hearing->trial->stream && clue->stream->evaluates)
        weight = fmax(weight, LEAST_BELIEF * 2);
    hearing->uses[hearing->count] = (Use){clue, role, NO_FIELD, 1};
    hearing->witnesses[hearing->count++] =
        (Witness){.numbers = {line_up(hearing, clue, role), clue->column->quantum},
                  .claim = claim,
                  .unit = clue->unit,
                  .weight = weight};
}

/* The stream's own clues first. Timestamps on other lines count only if its own have none. */
static void call_witnesses(Hearing *hearing) {
    const GArray *clues = hearing->evidence->clues;
    guint clocks = 0;
    for (int own = 1; own >= 0; own--) {
        bool stamped = clocks > 0;
        for (guint c = 0; c < clues->len; c++) {
            const Clue *clue = &g_array_index(clues, Clue, c);
            bool is_clock = clue->claim == FIELD_CLOCK;
            if ((clue->stream == hearing->trial->stream) != own ||
                (is_clock && (stamped || clocks >= MOST_WITNESSES / 4)))
                continue;
            clocks += is_clock && (!own || clue->column->count * 2 > clue->stream->rows->len);
            call_witness(hearing, clue);
        }
    }
}

static bool encloses(const Witness *witness) {
    return witness->meaning == FIELD_CLOCK || witness->meaning == FIELD_ELAPSED ||
           (witness->meaning == FIELD_INTERVAL && witness->behaviour.once_an_epoch);
}

static void weigh_together(Hearing *hearing) {
    bool has_check = false;
    for (guint w = 0; w < hearing->count; w++) {
        Witness *witness = &hearing->witnesses[w];
        if (witness->belief > 0 && witness->meaning == FIELD_ELAPSED)
            witness->belief = fmax(witness->belief,
                                   0.5 + witness->support); /* any line may tell the time so far */
        if (witness->behaviour.count < MIN((guint)LEAST_SPARSE, hearing->progression.count))
            witness->belief = 0;
        has_check |= witness->belief > 0.7 && encloses(witness);
    }
    for (guint w = 0; has_check && w < hearing->count; w++) {
        Witness *witness = &hearing->witnesses[w];
        witness->belief *= !encloses(witness) && witness->support == 0 ? UNSUPPORTED : 1;
    }
}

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
        trial->whole_epochs = witness->behaviour.once_an_epoch && encloses(witness);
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
        if (beside && clue->claim == claim && claim_of(hearing, clue) == claim &&
            clue->column->count >= AS_FINE * stream->rows->len &&
            (!best || clue->weight > best->weight))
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
    bool has_parts = false;
    for (Field part = FIELD_FIRST_PART;
         (!timed || finest >= AS_FINE * trial->lines) && part < FIELD_CLOCK; part++)
        has_parts |= use_unheard(hearing, part) && part != FIELD_FIRST_PART + STEP_SAVE;
    if (!timed && has_parts) {
        settle_for(trial, FIELD_WINDOW, 0.7);
        trial->per_step = true;
    } else if (!timed) {
        g_array_set_size(trial->uses, 0);
        use(hearing, eta);
    }
    if (trial->uses->len == 0 && use_unheard(hearing, FIELD_SAMPLE_RATE)) {
        settle_for(trial, FIELD_SAMPLE_RATE, g_array_index(trial->uses, Use, 0).clue->weight);
    } else if ((!timed || finest >= AS_FINE * trial->lines) && use_unheard(hearing, FIELD_DATA) &&
               trial->uses->len == 1) {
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

Trial trial_run(const Evidence *evidence, const Stream *stream, Counters counters) {
    Trial trial = {
        .stream = stream, .counters = counters, .uses = g_array_new(FALSE, FALSE, sizeof(Use))};
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(Position));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree Hearing *hearing = g_new(Hearing, 1);
    *hearing =
        (Hearing){.evidence = evidence, .trial = &trial, .positions = positions, .rows = rows};
    follow_counter(hearing);
    if (trial.lines == 0)
        return trial;
    call_witnesses(hearing);
    jury_hear(&hearing->progression, hearing->witnesses, hearing->count);
    weigh_together(hearing);
    choose(hearing);
    trial.per_step |= counters.unit == UNIT_LINE &&
                      lexicon_finds(evidence->lexicon, WORD_OF_ONE_BATCH, stream->example);
    if (counters.unit == UNIT_EPOCH)
        find_epoch_length(hearing);
    for (guint w = 0; w < hearing->count; w++)
        g_free((double *)hearing->witnesses[w].numbers.values);
    return trial;
}

void trial_clear(Trial *trial) {
    g_array_unref(trial->uses);
}
