/* The curves and the console may each time the steps. The finer of the two is kept. */
#include "parsers/trackers/conclusion.h"

#include "parsers/base/error.h"
#include "parsers/io/text.h"
#include "parsers/lines/remarks.h"
#include "parsers/trackers/gauges.h"
#include "parsers/trackers/narration.h"

enum {
    MUCH_FINER = 3 /* times the intervals: then the console wins, though the curves are exact */
};

static const double MOST_OF_THE_RUN = 0.3; /* of the curves' time, which holds the evaluations */

static bool note_facts(void *remarks, const Record *record, G_GNUC_UNUSED GError **error) {
    remarks_note_facts(remarks, &(Record){.text = record->text});
    return true;
}

/* The tags are heard too, since each framework has its own. */
static void take_settings(const Intake *intake) {
    Board *board = intake->board;
    for (guint c = 0; c < board->curves->len; c++)
        board_set(board, span_of("tag"), span_of(((const Curve *)board->curves->pdata[c])->tag));
    g_autofree Remarks *remarks = g_new(Remarks, 1);
    remarks_init(remarks, intake->lexicon, intake->source->facts, NULL);
    records_split((Span){board->settings->str, board->settings->len},
                  (RecordSink){note_facts, remarks}, NULL);
}

/* Takes the text. The source knows the settings, and has a timeline only if the text gave one. */
static Source *read_narration(const Intake *intake, GString *narration, const Format *pattern) {
    g_autoptr(GString) text = narration;
    ReadOptions options = *intake->options;
    options.pattern = pattern;
    Intake inner = *intake;
    inner.options = &options;
    inner.source = source_new();
    facts_merge(inner.source->facts, intake->source->facts);
    text_read(&inner, (Span){text->str, text->len}, NULL);
    return inner.source;
}

static Source *read_curves(const Intake *intake) {
    g_auto(Progress) progress =
        progress_find(intake->board, intake->lexicon, intake->source->facts);
    if (!progress.curve)
        return source_new();
    Source *source =
        read_narration(intake, narrate_progress(intake->board, &progress, intake->lexicon),
                       catalog_format(intake->lexicon.catalog, "trackers"));
    g_clear_pointer(&source->format, g_free);
    if (source->timeline && progress.unit == UNIT_LINE && source->timeline->unit == UNIT_STEP)
        source->timeline->unit = UNIT_LINE;
    if (source->timeline && progress.guess && source->timeline->unit == progress.unit) {
        source->timeline->trust = TRUST_GUESSED;
        source->assumed = g_strdup(progress.guess);
    }
    return source;
}

static bool console_is_better(const Timeline *console, const Timeline *curves) {
    if (!console || !curves)
        return console;
    bool counts_better = console->unit == UNIT_STEP &&
                         (curves->unit != UNIT_STEP ||
                          (curves->trust == TRUST_GUESSED && console->trust != TRUST_GUESSED));
    bool is_finer = console->steps->len >= MUCH_FINER * curves->steps->len &&
                    (console->unit == UNIT_STEP || curves->unit != UNIT_STEP);
    return (counts_better || is_finer) && console->basis != BASIS_THROUGHPUT &&
           intervals_total_seconds(console->steps) >=
               MOST_OF_THE_RUN * intervals_total_seconds(curves->steps);
}

static void refuse(const Board *board, GError **error) {
    if (board->damaged_at >= 0)
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_IO,
                    "damaged at byte %" G_GINT64_FORMAT ", and what is whole times no steps",
                    board->damaged_at);
    else
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE,
                    "a %s run in which no value was logged at two different times",
                    tracker_name(board->tracker));
}

/* Moves all but the tracks, which the console may hold only by chance. */
static void adopt(Source *source, Source *narrated, const Board *board) {
    source->timeline = g_steal_pointer(&narrated->timeline);
    transcript_free(source->transcript);
    source->transcript = g_steal_pointer(&narrated->transcript);
    source->records = narrated->records;
    source->records_used = narrated->records_used;
    source->tracker = board->tracker;
    source->name = g_strdup(board->name);
    facts_merge(source->facts, narrated->facts);
    source_name_format(source, tracker_name(board->tracker), NULL);
    if (source->timeline && narrated->format)
        source_name_format(source, narrated->format, NULL);
    if (source->timeline && narrated->assumed)
        source_note(source, narrated->assumed);
}

bool board_conclude(const Intake *intake, GError **error) {
    Board *board = intake->board;
    Source *source = intake->source;
    console_close(board->console);
    take_settings(intake);
    g_autoptr(Source) curves = read_curves(intake);
    g_autoptr(Source) console =
        read_narration(intake, narrate_console(board->console), intake->options->pattern);
    adopt(source, console_is_better(console->timeline, curves->timeline) ? console : curves, board);
    gauges_to_entities(board, source->entities);
    if (!source->timeline && !entities_first(source->entities, ENTITY_GPU)) {
        refuse(board, error);
        return false;
    }
    g_autofree char *damage =
        g_strdup_printf("a damaged record at byte %" G_GINT64_FORMAT " was skipped, with any that "
                        "it hid",
                        board->damaged_at);
    if (board->damaged_at >= 0)
        source_note(source, damage);
    return true;
}
