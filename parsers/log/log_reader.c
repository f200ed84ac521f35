/* Holds a log's first records back for a survey. They are then replayed into a pass, which the rest
 * of the file streams through, until a long silence calls for another survey. */
#include "parsers/log/log_reader.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/io/unwrap.h"
#include "parsers/log/pass.h"
#include "parsers/log/refusal.h"

enum {
    FIRST_LOOK = 32768,      /* records; most logs end before, and are judged whole */
    LONGEST_PASTE = 400,     /* records; nobody pastes more through a program that wraps them */
    STEPS_BESIDE_TRACKS = 2, /* one alone among telemetry is a stray line */
};

typedef struct {
    const Intake *intake;
    Pass *pass;
    Backlog *backlog; /* NULL while records stream through */
    Survey *survey;   /* of the backlog */
    guint next_look;
    bool begun;   /* the pass has had records */
    char *reason; /* to give if nothing times the training */
    uint32_t records;
    bool shares_file; /* other readers have taken some of its records */
} Log;

static bool knows(G_GNUC_UNUSED Lexicon lexicon, G_GNUC_UNUSED Span line) {
    return true;
}

static void hold_back(Log *log) {
    log->backlog = backlog_new();
    log->survey = survey_new(log->intake->lexicon, log->intake->options->pattern, log->backlog);
    log->next_look = FIRST_LOOK;
}

static void let_through(Log *log) {
    g_clear_pointer(&log->survey, survey_free);
    g_clear_pointer(&log->backlog, backlog_free);
}

static void *start(const Intake *intake) {
    Log *log = g_new(Log, 1);
    *log = (Log){.intake = intake, .pass = pass_new(intake)};
    hold_back(log);
    return log;
}

static void log_free(void *state) {
    Log *log = state;
    let_through(log);
    pass_free(log->pass);
    g_free(log->reason);
    g_free(log);
}

static bool replay(Log *log, GError **error) {
    const char *refusal = log->begun ? NULL : refusal_of_document(log->survey);
    if (refusal) {
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE, refusal);
        return false;
    }
    log->begun = true;
    pass_follow(log->pass, log->survey);
    return backlog_replay(log->backlog, (RecordSink){pass_take, log->pass}, error);
}

static void note_reason(Log *log) {
    if (!log->reason && log->survey)
        log->reason = log->intake->options->bar && log->survey->frames > 0
                          ? g_strdup(REFUSAL_OF_BAR)
                          : refusal_of_log(log->survey, log->intake->source->facts);
}

static bool hold(Log *log, const Record *record, GError **error) {
    backlog_add(log->backlog, record);
    guint held = backlog_length(log->backlog);
    bool full = held >= LIMIT_SEARCHED_RECORDS || log->backlog->bytes >= LIMIT_SEARCHED_BYTES;
    if (held < log->next_look && !full)
        return true;
    log->next_look *= 4;
    if (!survey_choose(log->survey) && !full)
        return true;
    bool replayed = replay(log, error);
    note_reason(log);
    let_through(log);
    return replayed;
}

static Uptake take(void *state, const Record *record, GError **error) {
    Log *log = state;
    log->shares_file |= record->index > ++log->records;
    if (!log->backlog && pass_has_lost_track(log->pass))
        hold_back(log);
    return (log->backlog ? hold(log, record, error) : pass_take(log->pass, record, error))
               ? RECORD_TAKEN
               : RECORD_FAILED;
}

static bool conclude(Log *log, GError **error) {
    if (log->backlog) {
        survey_choose(log->survey);
        if (!replay(log, error))
            return false;
    }
    if (pass_finish(log->pass))
        return true;
    note_reason(log);
    g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE, log->reason);
    return false;
}

static bool take_rejoined(void *log, const Record *record, GError **error) {
    ((Log *)log)->intake->source->records = record->index;
    return take(log, record, error) != RECORD_FAILED;
}

static bool is_inferred(const Source *source) {
    return g_strcmp0(source->format, "inferred") == 0;
}

/* Nearly all of a rejoined paste is used, it is much shorter, and it says more. */
static bool reads_better(const Source *joined, const Source *plain) {
    bool tidier = joined->records_used * 4 >= joined->records * 3 &&
                  joined->records * 3 <= plain->records * 2;
    return tidier && (!plain->timeline || (is_inferred(plain) && !is_inferred(joined)) ||
                      joined->timeline->steps->len > plain->timeline->steps->len);
}

/* A short file that reads poorly may be a paste with wrapped lines. Returns whether it was. */
static bool retry_unwrapped(const Log *log) {
    Source *plain = log->intake->source;
    if (!log->backlog || log->shares_file || plain->records < 2 || plain->records > LONGEST_PASTE ||
        (plain->records_used * 3 > plain->records * 2 && !is_inferred(plain)))
        return false;
    g_autoptr(GString) text = unwrap_lines(log->backlog);
    g_autoptr(Source) joined = source_new();
    Intake intake = *log->intake;
    intake.source = joined;
    intake.cell_ends = NULL;
    Log *retry = start(&intake);
    bool better =
        records_split((Span){text->str, text->len}, (RecordSink){take_rejoined, retry}, NULL) &&
        conclude(retry, NULL) && reads_better(joined, plain);
    log_free(retry);
    if (better) {
        transcript_keep(joined->transcript, (Span){text->str, text->len});
        Source discarded = *plain;
        *plain = *joined;
        *joined = discarded;
    }
    return better;
}

static bool finish(void *state, GError **error) {
    Log *log = state;
    Source *source = log->intake->source;
    g_autoptr(GError) failure = NULL;
    bool read = conclude(log, &failure);
    if (read && log->shares_file && source->timeline->steps->len < STEPS_BESIDE_TRACKS) {
        g_clear_pointer(&source->timeline, timeline_free);
        g_clear_pointer(&source->format, g_free);
        g_clear_pointer(&source->assumed, g_free);
        source->records_used = 0;
    }
    if ((read || failure->code == PARSE_ERROR_UNUSABLE) && retry_unwrapped(log))
        return true;
    if (!read)
        g_propagate_error(error, g_steal_pointer(&failure));
    return read;
}

const Reader log_reader = {.name = "inferred",
                           .title = "Any other training log, by inference",
                           .knows = knows,
                           .take = take,
                           .start = start,
                           .finish = finish,
                           .free = log_free};
