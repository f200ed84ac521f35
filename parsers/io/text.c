/* Holds the first records back to see who knows them; after that, nothing is held here. */
#include "parsers/io/text.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"

enum {
    RECORDS_TO_SNIFF = 64 /* a tool's first heading comes within a screenful */
};

typedef struct {
    const Reader *reader;
    void *state;
} Hand;

typedef struct {
    const Intake *intake;
    Records *records;
    Backlog *head; /* NULL once the readers are chosen */
    GArray *hands;
    bool is_file; /* and not a text that a reader drew out of one */
} Text;

static bool deal(void *state, const Record *record, GError **error) {
    const Text *text = state;
    Uptake uptake = RECORD_PASSED;
    for (guint i = 0; uptake == RECORD_PASSED && i < text->hands->len; i++) {
        const Hand *hand = &g_array_index(text->hands, Hand, i);
        uptake = hand->reader->take(hand->state, record, error);
    }
    return uptake != RECORD_FAILED;
}

static bool knows_any(const Reader *reader, Lexicon lexicon, const Backlog *head) {
    for (guint i = 0; reader->knows && i < backlog_length(head); i++) {
        Span line = span_trim(span_head(span_trim(backlog_at(head, i)->text), LIMIT_MATCHED_BYTES));
        if (reader->knows(lexicon, line))
            return true;
    }
    return false;
}

static bool choose_readers(Text *text, GError **error) {
    g_autoptr(Backlog) head = g_steal_pointer(&text->head);
    for (const Reader *const *reader = text->intake->readers; *reader; reader++) {
        if (knows_any(*reader, text->intake->lexicon, head))
            g_array_append_vals(text->hands, &(Hand){*reader, (*reader)->start(text->intake)}, 1);
    }
    return backlog_replay(head, (RecordSink){deal, text}, error);
}

static bool take(void *state, const Record *record, GError **error) {
    Text *text = state;
    text->intake->source->records = record->index;
    transcript_note(text->intake->source->transcript, record);
    if (!text->head)
        return deal(text, record, error);
    backlog_add(text->head, record);
    return record->index < RECORDS_TO_SNIFF || choose_readers(text, error);
}

static void hand_clear(gpointer data) {
    Hand *hand = data;
    hand->reader->free(hand->state);
}

static void *start(const Intake *intake) {
    Text *text = g_new(Text, 1);
    *text = (Text){intake, records_new((RecordSink){take, text}, FIRST_RECORD), backlog_new(),
                   g_array_new(FALSE, FALSE, sizeof(Hand)), true};
    g_array_set_clear_func(text->hands, hand_clear);
    return text;
}

static bool sniff(G_GNUC_UNUSED Span head) {
    return true;
}

static bool feed(void *state, Span bytes, GError **error) {
    const Text *text = state;
    if (text->is_file)
        transcript_offer(text->intake->source->transcript, bytes);
    return records_feed(text->records, bytes, error);
}

/* The last reader, of training logs, finishes first, so that the others know of its steps. One
 * that finds nothing fails the file only if the others find nothing either. */
static bool finish(void *state, GError **error) {
    Text *text = state;
    if (!records_finish(text->records, error) || (text->head && !choose_readers(text, error)))
        return false;
    g_autoptr(GError) reason = NULL;
    for (guint i = text->hands->len; i-- > 0;) {
        const Hand *hand = &g_array_index(text->hands, Hand, i);
        GError *failure = NULL;
        if (hand->reader->finish(hand->state, &failure))
            continue;
        if (failure->code != PARSE_ERROR_UNUSABLE) {
            g_propagate_error(error, failure);
            return false;
        }
        g_clear_error(&reason); /* the earlier reader is the more particular */
        reason = failure;
    }
    if (text->intake->source->format)
        return true;
    g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE,
                        reason ? reason->message : "empty file");
    return false;
}

static void text_free(void *state) {
    Text *text = state;
    records_free(text->records);
    backlog_free(text->head);
    g_array_unref(text->hands);
    g_free(text);
}

const Reader text_reader = {.name = "text",
                            .title = "Plain text",
                            .needs_text = true,
                            .sniff = sniff,
                            .feed = feed,
                            .start = start,
                            .finish = finish,
                            .free = text_free};

bool text_read(const Intake *intake, Span text, GError **error) {
    transcript_keep(intake->source->transcript, text);
    Text *state = start(intake);
    state->is_file = false;
    bool read = feed(state, text, error) && finish(state, error);
    text_free(state);
    return read;
}
