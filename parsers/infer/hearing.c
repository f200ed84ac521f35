/* Follows the counter, and lines the clues up with it as the timekeeper later will. */
#include "parsers/infer/hearing.h"

#include "parsers/base/limits.h"

enum {
    MOST_LINES = 16384, /* are enough to judge by */
    SPARSE_PART = 8, /* a bare time on a line so much rarer than the steps' is hardly one step's */
    LEAST_SPARSE = 3 /* a time that comes once or twice may be anything */
};

static const double LINES_A_STEP = 1.5;   /* a timer printed more often belongs to finer steps */
static const double TIMES_AN_EPOCH = 2.5; /* and one printed more often in an epoch, to its parts */
static const double RANKS_AN_EPOCH = 8.5; /* unless each rank prints the epoch's own line */
static const double ONE_BURST = 0.05;     /* seconds: lines that all come within these are a list */
static const double UNSUPPORTED =
    0.45; /* a factor, where a clock could have confirmed it and does not */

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
    hearing->runs_on = counter.plan.runs_on;
    trial->lines = hearing->positions->len;
    trial->epoch_length = trial->counters.unit == UNIT_STEP ? counter.plan.epoch_length : 0;
    hearing->progression = (Progression){(const Position *)hearing->positions->data, trial->lines,
                                         trial->counters.unit};
}

LineRole role_of(const Stream *other, const Stream *stream) {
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

Field claim_of(const Hearing *hearing, const Clue *clue) {
    const Counters *counters = &hearing->trial->counters;
    bool of_steps =
        clue->claim == FIELD_LAST || clue->claim == FIELD_WINDOW || clue->claim == FIELD_RATE;
    if (clue->claim != FIELD_CLOCK && clue->stream != hearing->trial->stream &&
        clue->column->count > LINES_A_STEP * hearing->trial->stream->rows->len + 1)
        return NO_FIELD;
    bool of_each_rank =
        clue->stream == hearing->trial->stream ||
        (clue->of_epoch && clue->column->count == hearing->trial->stream->rows->len);
    double an_epoch = (double)clue->column->count / hearing->trial->lines;
    if (counters->unit == UNIT_EPOCH && clue->claim != FIELD_CLOCK &&
        clue->claim != FIELD_ELAPSED && an_epoch > (of_each_rank ? RANKS_AN_EPOCH : TIMES_AN_EPOCH))
        return NO_FIELD;
    if (counters->unit == UNIT_EPOCH && (of_steps || is_part(clue->claim)))
        return NO_FIELD;
    if (counters->unit == UNIT_EPOCH && clue->of_epoch) {
        bool each_epoch = hearing->progression.at[hearing->progression.count - 1].advance == 1;
        return each_epoch ? FIELD_TIME : clue->per_epoch ? FIELD_WINDOW : clue->claim;
    }
    if (clue->claim == FIELD_TIME && clue->stream != hearing->trial->stream &&
        clue->column->count * SPARSE_PART <= hearing->trial->lines)
        return FIELD_INTERVAL;
    return of_steps && counters->unit == UNIT_TOKEN ? NO_FIELD : clue->claim;
}

static void call_witness(Hearing *hearing, const Clue *clue) {
    Field claim = claim_of(hearing, clue);
    bool is_the_counter = clue->column == hearing->trial->counters.step; /* "runtime.step" */
    if (claim == NO_FIELD || is_the_counter || is_part(claim) || hearing->count == MOST_WITNESSES)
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

bool encloses(const Witness *witness) {
    return witness->meaning == FIELD_CLOCK || witness->meaning == FIELD_ELAPSED ||
           (witness->meaning == FIELD_INTERVAL && witness->behaviour.once_an_epoch);
}

/* An "epoch time" on each of an epoch's many lines is a clock or an estimate. */
static bool belies_its_name(const Hearing *hearing, guint w) {
    const Trial *trial = hearing->trial;
    Field meaning = hearing->witnesses[w].meaning;
    return hearing->uses[w].clue->of_epoch && trial->counters.step && trial->counters.epoch &&
           hearing->witnesses[w].behaviour.count > RANKS_AN_EPOCH * (trial->epochs + 1) &&
           meaning != FIELD_ELAPSED && meaning != FIELD_ETA;
}

static void weigh_together(Hearing *hearing) {
    bool has_check = false;
    for (guint w = 0; w < hearing->count; w++) {
        Witness *witness = &hearing->witnesses[w];
        if (witness->belief > 0 && witness->meaning == FIELD_ELAPSED)
            witness->belief = fmax(witness->belief,
                                   0.5 + witness->support); /* any line may tell the time so far */
        if (witness->behaviour.count < MIN((guint)LEAST_SPARSE, hearing->progression.count) ||
            belies_its_name(hearing, w))
            witness->belief = 0;
        if (witness->meaning == FIELD_CLOCK &&
            witness->pace.mean * witness->behaviour.spacing * witness->behaviour.count < ONE_BURST)
            witness->belief = 0;
        has_check |= witness->belief > 0.7 && encloses(witness);
    }
    for (guint w = 0; has_check && w < hearing->count; w++) {
        Witness *witness = &hearing->witnesses[w];
        witness->belief *= !encloses(witness) && witness->support == 0 ? UNSUPPORTED : 1;
    }
}

Hearing *hearing_hold(const Evidence *evidence, Trial *trial) {
    Hearing *hearing = g_new(Hearing, 1);
    *hearing = (Hearing){.evidence = evidence,
                         .trial = trial,
                         .positions = g_array_new(FALSE, FALSE, sizeof(Position)),
                         .rows = g_array_new(FALSE, FALSE, sizeof(guint))};
    follow_counter(hearing);
    if (trial->lines > 0) {
        call_witnesses(hearing);
        jury_hear(&hearing->progression, hearing->witnesses, hearing->count);
        weigh_together(hearing);
    }
    return hearing;
}

Witness hearing_alone(const Hearing *hearing, const Use *part) {
    g_autofree double *values = line_up(hearing, part->clue, part->role);
    Witness witness = {.numbers = {values, part->clue->column->quantum},
                       .claim = FIELD_TIME,
                       .unit = part->scale,
                       .weight = 1};
    jury_hear(&hearing->progression, &witness, 1);
    witness.numbers.values = NULL;
    return witness;
}

void hearing_free(Hearing *hearing) {
    for (guint w = 0; w < hearing->count; w++)
        g_free((double *)hearing->witnesses[w].numbers.values);
    g_array_unref(hearing->positions);
    g_array_unref(hearing->rows);
    g_free(hearing);
}
