/* Batch output of both iotop programs: a track for each task that did anything. */
#include "parsers/telemetry/readers.h"
#include "parsers/telemetry/storage.h"

enum {
    MOST_WORDS = 20,
    MOST_LEADING_WORDS = 3, /* a timestamp may stand before a row */
    LONGEST_COMMAND = 80,
};

/* The words of a task's row, from its id. */
enum {
    AT_PRIORITY = 1,
    AT_READ = 3,
    AT_WRITE = 5,
    AT_SWAP_IN = 7, /* or a single "?unavailable?" for it and the wait */
    AT_WAIT = 9,
    AT_COMMAND = 11,
};

typedef struct {
    Capture capture;
    Entity *storage; /* NULL before the first poll */
    double first_id; /* of the poll's tasks: with no summaries or times, a repeat starts the next */
    bool any_wait;   /* iotop-c prints a false 0.00 % when delay accounting is off */
    bool first_poll_is_busy;
} Iotop;

typedef struct {
    Span words[MOST_WORDS];
    size_t count;
    int task, total; /* where a task's id, or the word "Total", stands; or -1 */
} Row;

static bool is_priority(Span word) {
    return span_is(word, "idle") ||
           (word.length == 4 &&
            (word.start[0] == '?' ||
             (word.start[2] == '/' && is_letter(word.start[0]) && is_digit(word.start[3]))));
}

static void split_row(Span line, Row *row) {
    const Span *word = row->words;
    row->count = span_split(line, ' ', row->words, MOST_WORDS);
    row->task = row->total = -1;
    for (int i = 0; i <= MOST_LEADING_WORDS && (size_t)i + AT_SWAP_IN <= row->count; i++) {
        if (is_digit(word[i].start[0]) && is_priority(word[i + AT_PRIORITY]) &&
            is_digit(word[i + AT_READ].start[0]))
            row->task = i;
        if (span_is(word[i], "Total") && span_is(word[i + 1], "DISK"))
            row->total = i;
    }
}

static bool knows(G_GNUC_UNUSED Lexicon lexicon, Span line) {
    Row row;
    split_row(line, &row);
    return row.task >= 0 || row.total >= 0;
}

static void *start(const Intake *intake) {
    return capture_new(intake, sizeof(Iotop));
}

/* `amount` is followed by its unit. NAN for the totals that -a prints, which have no "/s". */
static float bytes_per_second(const Span *amount) {
    const char *prefixes = "BKMGT";
    const char *prefix = strchr(prefixes, amount[1].start[0]);
    if (!prefix || !span_contains(amount[1], "/s"))
        return NAN;
    return (float)(number_in_cell(amount[0], COMMA_IS_DECIMAL) *
                   pow(1024, (double)(prefix - prefixes)));
}

static void begin_poll(Iotop *iotop) {
    iotop->storage = storage_begin_poll(&iotop->capture);
    iotop->first_id = NAN;
}

static void read_task(Iotop *iotop, const Span *word, size_t count, const char *line_end) {
    Capture *capture = &iotop->capture;
    guint poll = entity_length(iotop->storage) - 1;
    bool shows_wait = count >= AT_COMMAND && span_is(word[AT_WAIT + 1], "%");
    Sample sample = sample_blank(entity_clock(iotop->storage, poll), capture->number);
    float *value = sample.value;
    value[TASK_READ] = bytes_per_second(word + AT_READ);
    value[TASK_WRITE] = bytes_per_second(word + AT_WRITE);
    value[TASK_WAIT] = shows_wait ? (float)number_in_cell(word[AT_WAIT], COMMA_IS_DECIMAL) : NAN;
    iotop->any_wait |= value[TASK_WAIT] > 0;
    iotop->first_poll_is_busy |= poll == 0 && (value[TASK_READ] > 0 || value[TASK_WAIT] > 0);
    if (!isnan(value[TASK_READ]))
        entity_set(iotop->storage, STORAGE_TASK_READ, poll,
                   0); /* measured, even if no task is kept */
    if (!(value[TASK_READ] > 0 || value[TASK_WRITE] > 0 || value[TASK_WAIT] > 0))
        return; /* without -o, nearly every row is such */
    capture_add(capture, ENTITY_TASK, word[0], &sample);
    Entity *task = capture_entity(capture, ENTITY_TASK, word[0]);
    size_t command = shows_wait ? AT_COMMAND : AT_SWAP_IN + 1;
    if (!task->label && command < count)
        task->label = span_to_text(
            span_head(span_trim(span_between(word[command].start, line_end)), LONGEST_COMMAND));
}

static bool read_line(Iotop *iotop, Span line) {
    Capture *capture = &iotop->capture;
    Row row;
    split_row(line, &row);
    if (row.task >= 0) {
        const Span *word = row.words + row.task;
        double before = capture->now;
        double id = number_in_cell(word[0], COMMA_IS_DECIMAL);
        bool moved = capture_note_time(capture, span_between(row.words[0].start, word->start)) &&
                     capture->now != before;
        if (!iotop->storage || moved || id == iotop->first_id)
            begin_poll(iotop);
        iotop->first_id = isnan(iotop->first_id) ? id : iotop->first_id;
        read_task(iotop, word, row.count - (size_t)row.task, span_end(line));
    } else if (row.total >= 0) {
        const Span *amount = row.words + row.total + 3; /* past "Total DISK READ" */
        float read = bytes_per_second(amount + span_is(*amount, ":"));
        capture_note_time(capture, line);
        begin_poll(iotop);
        entity_set(iotop->storage, STORAGE_READ, capture->number - 1, read);
        iotop->first_poll_is_busy |= capture->number == 1 && read > 0;
    }
    return row.task >= 0 || span_contains(line, "DISK READ") ||
           span_contains(line, "task_delayacct");
}

static Uptake take(void *state, const Record *record, GError **error) {
    return capture_answer(state, read_line(state, record->text), error);
}

static bool finish(void *state, G_GNUC_UNUSED GError **error) {
    Iotop *iotop = state;
    Capture *capture = &iotop->capture;
    for (guint e = 0; !iotop->any_wait && e < capture->entities->len; e++)
        g_clear_pointer(&((Entity *)capture->entities->pdata[e])->tracks[TASK_WAIT], g_array_unref);
    if (!iotop->first_poll_is_busy)
        storage_drop_first_poll(capture);
    storage_sum_up(capture);
    capture_deliver(capture, iotop_reader.name,
                    iotop->any_wait ? NULL
                                    : "it shows no I/O wait, which Linux measures only after "
                                      "`sysctl kernel.task_delayacct=1`");
    return true;
}

const Reader iotop_reader = {.name = "iotop",
                             .title = "iotop and iotop-c in batch mode",
                             .knows = knows,
                             .take = take,
                             .start = start,
                             .finish = finish,
                             .free = capture_free};
