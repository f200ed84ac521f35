/* Holds a log's first records back while the survey looks at them. Once that is sure, they are
 * replayed into a pass, which the rest of the file then streams through. */
#include "parsers/log/log_reader.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/io/unwrap.h"
#include "parsers/log/pass.h"

enum {
    LONGEST_PASTE = 400,     /* records; nobody pastes more through a program that wraps them */
    STEPS_BESIDE_TRACKS = 2, /* one alone among telemetry is a stray line */
};

typedef struct {
    const Intake *intake;
    Survey *survey;
    Backlog *backlog; /* NULL once the pass has begun */
    Pass *pass;
    bool sure;
    bool shares_file; /* other readers have taken some of its records */
} Log;

static bool knows(G_GNUC_UNUSED Lexicon lexicon, G_GNUC_UNUSED Span line) {
    return true;
}

static void *start(const Intake *intake) {
    Log *log = g_new(Log, 1);
    *log = (Log){.intake = intake,
                 .survey = survey_new(intake->lexicon, intake->options->pattern),
                 .backlog = backlog_new()};
    return log;
}

static void log_free(void *state) {
    Log *log = state;
    pass_free(log->pass);
    survey_free(log->survey);
    backlog_free(log->backlog);
    g_free(log);
}

static bool begin_pass(Log *log, GError **error) {
    if (!survey_settle(log->survey, error))
        return false;
    log->pass = pass_new(log->intake, log->survey);
    return backlog_replay(log->backlog, (RecordSink){pass_take, log->pass}, error);
}

static Uptake take(void *state, const Record *record, GError **error) {
    Log *log = state;
    if (log->pass)
        return pass_take(log->pass, record, error) ? RECORD_TAKEN : RECORD_FAILED;
    backlog_add(log->backlog, record);
    guint held = backlog_length(log->backlog);
    log->shares_file |= record->index > held;
    log->sure = log->sure || survey_add(log->survey, record->text);
    if (!(log->sure && held > LONGEST_PASTE) && held < LIMIT_SEARCHED_RECORDS &&
        log->backlog->bytes < LIMIT_SEARCHED_BYTES)
        return RECORD_TAKEN;
    bool begun = begin_pass(log, error);
    g_clear_pointer(&log->backlog, backlog_free);
    return begun ? RECORD_TAKEN : RECORD_FAILED;
}

static bool conclude(Log *log, GError **error) {
    return (log->pass || begin_pass(log, error)) && pass_finish(log->pass, error);
}

static bool take_rejoined(void *log, const Record *record, GError **error) {
    ((Log *)log)->intake->source->records = record->index;
    return take(log, record, error) != RECORD_FAILED;
}

static bool is_inferred(const Source *source) {
    return g_str_equal(source->format, "inferred");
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
        plain->records_used * 3 > plain->records * 2)
        return false;
    g_autoptr(GString) text = unwrap_lines(log->backlog);
    g_autoptr(Source) joined = source_new();
    Intake intake = *log->intake;
    intake.source = joined;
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
