/* Batch output of both iotop programs. The rows of each sample are summed up into one IoSample. */
#include "parsers/model/facts.h"
#include "parsers/model/telemetry.h"
#include "parsers/text/number.h"

#include <math.h>

enum {
    MOST_WORDS = 20
};

/* A task that waits this share of its time is held up by the disk. */
static const float WAITING_PERCENT = 30;

typedef struct {
    IoSample sample;
    bool open;       /* `sample` has begun */
    double first_id; /* of its first task: with no summaries or times, a repeat starts the next */
    bool any_wait;   /* iotop-c prints a false 0.00 % when delay accounting is off */
} Iotop;

static void *start(void) {
    return g_new0(Iotop, 1);
}

static void end_sample(Iotop *iotop, Capture *capture) {
    float *value = iotop->sample.value;
    if (iotop->open) {
        value[IO_WAITER_WAIT] /= value[IO_WAITERS];
        value[IO_WAITER_READ] /= value[IO_WAITERS];
        g_array_append_val(capture->telemetry->io, iotop->sample);
    }
    iotop->open = false;
}

static void begin_sample(Iotop *iotop, Capture *capture) {
    end_sample(iotop, capture);
    iotop->sample = io_sample_blank();
    iotop->sample.clock = capture->now;
    iotop->sample.value[IO_WAITERS] = iotop->sample.value[IO_WAITER_WAIT] =
        iotop->sample.value[IO_WAITER_READ] = 0;
    iotop->first_id = NAN;
    iotop->open = true;
}

/* NAN for the totals that -a prints, which have no "/s". */
static float bytes_per_second(Span amount, Span unit) {
    const char *prefixes = "BKMGT";
    const char *prefix = unit.length > 0 ? strchr(prefixes, unit.start[0]) : NULL;
    if (!prefix || !span_contains(unit, "/s"))
        return NAN;
    return (float)(number_in_cell(amount, COMMA_IS_DECIMAL) *
                   pow(1024, (double)(prefix - prefixes)));
}

static bool is_priority(Span word) {
    return span_is(word, "idle") ||
           (word.length == 4 &&
            (word.start[0] == '?' ||
             (word.start[2] == '/' && is_letter(word.start[0]) && is_digit(word.start[3]))));
}

/* `word` points at the task's id: priority, user, read, its unit, write, its unit, swap-in, IO. */
static void add_task(Iotop *iotop, Capture *capture, const Span *word, size_t count,
                     bool time_moved) {
    double id = number_in_cell(word[0], COMMA_IS_DECIMAL);
    if (!iotop->open || time_moved || id == iotop->first_id)
        begin_sample(iotop, capture);
    if (isnan(iotop->first_id))
        iotop->first_id = id;
    float *value = iotop->sample.value;
    float read = bytes_per_second(word[3], word[4]);
    float wait = count > 10 && span_is(word[10], "%")
                     ? (float)number_in_cell(word[9], COMMA_IS_DECIMAL)
                     : NAN;
    value[IO_TASK_READ] = fmaxf(value[IO_TASK_READ], read);
    value[IO_WAIT] = fmaxf(value[IO_WAIT], wait);
    iotop->any_wait |= wait > 0;
    if (wait >= WAITING_PERCENT) {
        value[IO_WAITERS]++;
        value[IO_WAITER_WAIT] += wait;
        value[IO_WAITER_READ] += read;
    }
}

static bool take(void *state, Capture *capture, const Record *record) {
    Iotop *iotop = state;
    Span words[MOST_WORDS];
    Stamp stamp;
    size_t count = span_split(record->text, ' ', words, MOST_WORDS);
    for (size_t i = 0; i < 4 && i + 6 < count; i++) {
        if (is_digit(words[i].start[0]) && is_priority(words[i + 1]) &&
            is_digit(words[i + 3].start[0])) {
            double before = capture->now;
            bool moved =
                i > 0 &&
                capture_note_time(capture, span_between(words[0].start, words[i].start), &stamp) &&
                capture->now != before;
            add_task(iotop, capture, words + i, count - i, moved);
            return true;
        }
        if (span_is(words[i], "Total") && span_is(words[i + 1], "DISK")) {
            size_t amount = i + 3 + span_is(words[i + 3], ":");
            capture_note_time(capture, record->text, &stamp);
            begin_sample(iotop, capture);
            iotop->sample.value[IO_READ] = bytes_per_second(words[amount], words[amount + 1]);
            return true;
        }
    }
    return span_contains(record->text, "DISK READ") ||
           span_contains(record->text, "task_delayacct");
}

static void finish(void *state, Capture *capture) {
    Iotop *iotop = state;
    end_sample(iotop, capture);
    GArray *samples = capture->telemetry->io;
    for (guint i = 0; i < samples->len; i++) {
        float *value = g_array_index(samples, IoSample, i).value;
        if (!iotop->any_wait)
            value[IO_WAIT] = value[IO_WAITERS] = NAN;
        if (iotop->any_wait && isnan(value[IO_WAIT]))
            value[IO_WAIT] = 0; /* -o lists no idle task */
    }
    const IoSample *first = samples->len > 1 ? &g_array_index(samples, IoSample, 0) : NULL;
    if (first && !(first->value[IO_TASK_READ] > 0 || first->value[IO_READ] > 0 ||
                   first->value[IO_WAIT] > 0)) {
        g_array_remove_index(samples, 0); /* it had nothing to subtract from */
    }
    capture->format = "iotop";
    capture->assumed = iotop->any_wait ? NULL
                                       : "it shows no I/O wait, which Linux measures only after "
                                         "`sysctl kernel.task_delayacct=1`";
    g_free(iotop);
}

const TelemetryReader iotop_reader = {start, take, finish};
