/* The accounts, the claims that move seconds between them, and their closing into a budget. */
#include "analyzer/detect/ledger.h"

static const double LEAST_SHARE = 0.01; /* of the run: mending less is worth nobody's time */
static const double WHOLE_RUN = 0.999;  /* beyond this share, a speed-up is only rounding error */
static const double ROUNDING = 1e-5;    /* of all seconds moved; spikes are held as floats */

typedef struct {
    const Pattern *pattern;
    Tally lost;
} Account;

struct Ledger {
    const Series *series;
    float *left; /* of each spike */
    Tally parts[PART_COUNT];
    GArray *accounts; /* of Account */
    Tally steps;
    double logged;   /* the time by the timeline, which no claim changes */
    double unlogged; /* what claims have shown to lie outside it */
    double moved;    /* by all claims, in either direction */
};

double tally_total(const Tally *tally) {
    double total = 0;
    for (int p = 0; p < TALLY_PARTS; p++)
        total += tally->part[p];
    return total;
}

static void tally_merge(Tally *sum, const Tally *other, double times) {
    for (int p = 0; p < TALLY_PARTS; p++)
        sum->part[p] += times * other->part[p];
}

/* Steps that a sampled log leaves out go at the pace of the next logged one, without its spike. */
static void enter_steps(Ledger *ledger) {
    const Series *series = ledger->series;
    for (guint i = 0, s = 0; i < series->count; i++) {
        const Interval *interval = &series->at[i];
        const Spike *spike = series_spike_at(series, i, &s);
        double span = series_span(series, i);
        double pace = (interval->seconds - (spike ? spike->excess : 0)) / (double)interval->steps;
        tally_add(&ledger->parts[PART_HEALTHY], series, i, pace * span);
        tally_add(&ledger->steps, series, i, span);
        ledger->logged += interval->seconds + pace * (span - interval->steps);
    }
}

static void enter_other_work(Ledger *ledger) {
    const Timeline *timeline = ledger->series->timeline;
    ledger->parts[PART_STARTUP].part[0] = timeline->startup_seconds;
    ledger->logged += timeline->startup_seconds;
    const GArray *bars = timeline->evaluations;
    for (guint b = 0; b < bars->len; b++) {
        const Interval *bar = &g_array_index(bars, Interval, b);
        double seconds = bar->flags & NESTED ? 0 : bar->seconds;
        ledger->parts[PART_EVALUATION].part[(uint64_t)b * TALLY_PARTS / bars->len] += seconds;
        ledger->logged += seconds;
    }
}

Ledger *ledger_open(const Series *series) {
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){.series = series,
                       .left = g_new(float, series->spikes->len),
                       .accounts = g_array_new(FALSE, FALSE, sizeof(Account))};
    for (guint s = 0; s < series->spikes->len; s++)
        ledger->left[s] = series_spike(series, s)->excess;
    enter_steps(ledger);
    enter_other_work(ledger);
    return ledger;
}

void ledger_free(Ledger *ledger) {
    if (ledger) {
        g_free(ledger->left);
        g_array_unref(ledger->accounts);
        g_free(ledger);
    }
}

/* A pattern's account is opened at its first use. */
static Tally *account_of(Ledger *ledger, Owner owner) {
    if (!owner.pattern) {
        g_assert(owner.part == PART_STARTUP || owner.part == PART_EVALUATION);
        return &ledger->parts[owner.part];
    }
    guint a = 0;
    while (a < ledger->accounts->len &&
           g_array_index(ledger->accounts, Account, a).pattern != owner.pattern)
        a++;
    if (a == ledger->accounts->len)
        g_array_append_vals(ledger->accounts, &(Account){.pattern = owner.pattern}, 1);
    return &g_array_index(ledger->accounts, Account, a).lost;
}

static float *left_of(const Ledger *ledger, const Spike *spike) {
    ptrdiff_t s = spike - series_spike(ledger->series, 0);
    g_assert(s >= 0 && s < (ptrdiff_t)ledger->series->spikes->len);
    return &ledger->left[s];
}

float ledger_left(const Ledger *ledger, const Spike *spike) {
    return *left_of(ledger, spike);
}

double ledger_balance(Ledger *ledger, Owner owner) {
    return tally_total(account_of(ledger, owner));
}

void ledger_claim_spike(Ledger *ledger, Owner owner, const Spike *spike, double most,
                        double times) {
    g_assert(times >= 1);
    float *left = left_of(ledger, spike);
    float taken = (float)fmin(fmax(most, 0), *left);
    *left -= taken;
    tally_add(account_of(ledger, owner), ledger->series, spike->index, taken * times);
    ledger->unlogged += taken * (times - 1);
    ledger->moved += taken * times;
}

double ledger_claim_pace(Ledger *ledger, Owner owner, const Tally *measured) {
    double wanted = tally_total(measured);
    if (!isfinite(wanted))
        return 0;
    double left = fmax(tally_total(&ledger->parts[PART_HEALTHY]), 0);
    double granted = wanted > left ? left / wanted : 1;
    tally_merge(account_of(ledger, owner), measured, granted);
    tally_merge(&ledger->parts[PART_HEALTHY], measured, -granted);
    for (int p = 0; p < TALLY_PARTS; p++)
        ledger->moved += granted * fabs(measured->part[p]);
    return granted * wanted;
}

void ledger_claim_beyond_end(Ledger *ledger, Owner owner, double seconds) {
    tally_add(account_of(ledger, owner), ledger->series, ledger->series->count - 1, seconds);
    ledger->unlogged += seconds;
    ledger->moved += seconds;
}

/* By batch means: the parts are long, so their scatter allows for autocorrelation. */
static Amount amount_of(const Ledger *ledger, const Tally *tally) {
    double steps = tally_total(&ledger->steps);
    double per_step = tally_total(tally) / steps;
    double squares = 0;
    int parts = 0;
    for (int p = 0; p < TALLY_PARTS; p++) {
        squares += pow(tally->part[p] - per_step * ledger->steps.part[p], 2);
        parts += ledger->steps.part[p] > 0;
    }
    return (Amount){tally_total(tally),
                    parts > 1 ? sqrt(squares * parts / (parts - 1)) / steps : NAN,
                    tally_total(tally) / (ledger->logged + ledger->unlogged)};
}

/* All but start-up and evaluation. */
static Amount training_time(const Ledger *ledger) {
    Tally training = ledger->parts[PART_HEALTHY];
    tally_merge(&training, &ledger->parts[PART_UNACCOUNTED], 1);
    for (guint a = 0; a < ledger->accounts->len; a++)
        tally_merge(&training, &g_array_index(ledger->accounts, Account, a).lost, 1);
    return amount_of(ledger, &training);
}

/* Returns whether it is worth reporting; if not, its seconds go to a part of the budget. */
static bool price(Ledger *ledger, Pattern *pattern, double wall) {
    if (pattern_is(pattern, TRAIT_COSTLESS) || !isnan(pattern->share))
        return true;
    const Tally *account = account_of(ledger, lost_to(pattern));
    Amount lost = amount_of(ledger, account);
    pattern->share = fmin(lost.seconds / wall, 1);
    pattern->lost_share = lost.share;
    pattern->figures.lost_seconds = lost.seconds;
    pattern->figures.lost_error = lost.error;
    if (pattern->share < WHOLE_RUN && ledger->series->timeline->basis != BASIS_DATA_TIMER)
        pattern->figures.speedup = 1 / (1 - pattern->share);
    if (pattern->share >= LEAST_SHARE)
        return true;
    bool evaluates = g_strcmp0(pattern->figures.announced, "evaluation") == 0;
    tally_merge(&ledger->parts[evaluates ? PART_EVALUATION : PART_UNACCOUNTED], account, 1);
    return false;
}

void ledger_close(Ledger *ledger, Amount budget[PART_COUNT], Figures *summary) {
    const Series *series = ledger->series;
    for (guint s = 0; s < series->spikes->len; s++)
        tally_add(&ledger->parts[PART_UNACCOUNTED], series, series_spike(series, s)->index,
                  ledger->left[s]);
    double wall = ledger->logged + ledger->unlogged;
    Amount training = training_time(ledger);
    summary->wall_seconds = wall;
    summary->steps = tally_total(&ledger->steps);
    summary->mean_seconds = training.seconds / summary->steps;
    summary->mean_error = training.error;

    double owned = 0;
    for (guint p = series->patterns->len; p-- > 0;) {
        Pattern *pattern = series->patterns->pdata[p];
        if (price(ledger, pattern, wall)) {
            owned += ledger_balance(ledger, lost_to(pattern));
        } else {
            g_ptr_array_remove_index(series->patterns, p);
        }
    }
    double turnover = ledger->moved + fabs(wall);
    for (BudgetPart part = 0; part < PART_COUNT; part++) {
        budget[part] = amount_of(ledger, &ledger->parts[part]);
        owned += budget[part].seconds;
        turnover += fabs(budget[part].seconds);
    }
    g_assert(!(fabs(owned - wall) > ROUNDING * turnover));
    budget[PART_STARTUP].error = NAN; /* it comes once, not with each step */
    budget[PART_HEALTHY].seconds =
        fmax(budget[PART_HEALTHY].seconds, 0); /* rounding, if all went */
    budget[PART_HEALTHY].share = fmax(budget[PART_HEALTHY].share, 0);
}
