#include "parsers/source.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"
#include "parsers/log/training_log.h"
#include "parsers/model/facts.h"
#include "parsers/telemetry/smi_columns.h"

enum {
    RECORDS_TO_PEEK = 64,
    LONGEST_PASTE = 400,
    ENOUGH_MEASUREMENTS = 3
};

static const TelemetryReader *const READERS[] = {&smi_csv_reader, &smi_dmon_reader, &iotop_reader,
                                                 &iostat_reader, &smi_table_reader};

static Source *source_new(RecordMode mode) {
    Source *source = g_new0(Source, 1);
    source->facts = facts_new();
    source->mode = mode;
    return source;
}

void source_free(Source *source) {
    if (source) {
        timeline_free(source->timeline);
        telemetry_free(source->telemetry);
        g_array_unref(source->facts);
        g_free(source->format);
        g_free(source->assumed);
        g_free(source);
    }
}

static guint sample_count(const Telemetry *telemetry) {
    return telemetry->gpu->len + telemetry->io->len;
}

/* Each telemetry tool leaves one of these near the top. Checking is far cheaper than parsing. */
static bool hints_at_telemetry(Span line) {
    static const char *const hints[] = {"MiB", "MHz",   " W",   " %",    "til",  "TIL", "gpu",
                                        "GPU", "emory", "ower", "locks", "DISK", "/s ", " B "};
    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++) {
        if (span_contains(line, hints[i]))
            return true;
    }
    return false;
}

/* Reads at most `most` records with one tool's reader. */
static Source *read_telemetry(const char *path, const TelemetryReader *reader, uint32_t most,
                              GError **error) {
    g_autoptr(Records) records = records_open(path, RECORDS_AS_WRITTEN, error);
    if (!records)
        return NULL;
    g_autoptr(Source) source = source_new(RECORDS_AS_WRITTEN);
    g_autoptr(GError) failure = NULL;
    Telemetry *telemetry = source->telemetry = telemetry_new();
    Capture capture = {.telemetry = telemetry, .facts = source->facts, .now = NAN};
    void *state = reader->start();
    Record record;
    size_t last_length = 0;
    while (source->records < most && sample_count(telemetry) < LIMIT_MEASUREMENTS &&
           records_next(records, &record, &failure)) {
        bool cut = record.cut_short && record.text.length + 2 < last_length &&
                   reader == &smi_csv_reader && source->records > 2 &&
                   is_digit(span_end(record.text)[-1]);
        record.text = span_head(record.text, 4 * (size_t)LIMIT_MATCHED_BYTES);
        source->records++;
        source->records_used +=
            !cut && span_trim(record.text).length > 0 && reader->take(state, &capture, &record);
        last_length = record.text.length;
    }
    reader->finish(state, &capture);
    for (guint i = 0; !failure && most == LIMIT_RECORDS && i < telemetry->gpu->len; i++) {
        if (g_array_index(telemetry->gpu, GpuSample, i).gpu >= LIMIT_GPUS)
            failure = g_error_new(PARSE_ERROR, PARSE_ERROR_LIMIT, "more than %d GPUs", LIMIT_GPUS);
    }
    if (!failure && sample_count(telemetry) >= LIMIT_MEASUREMENTS)
        failure =
            g_error_new(PARSE_ERROR, PARSE_ERROR_LIMIT, "more than %d samples", LIMIT_MEASUREMENTS);
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    telemetry->gpu_clock = telemetry->gpu->len ? capture.clock.kind : CLOCK_NONE;
    telemetry->io_clock = telemetry->io->len ? capture.clock.kind : CLOCK_NONE;
    source->format = g_strdup(capture.format);
    source->assumed = g_strdup(capture.assumed);
    return g_steal_pointer(&source);
}

typedef struct {
    const TelemetryReader *reader; /* the one that finds most in the first lines, or NULL */
    bool ambiguous;                /* they are rows of bare numbers */
} Glance;

static bool glance_at(const char *path, Glance *glance, GError **error) {
    g_autoptr(Records) records = records_open(path, RECORDS_AS_WRITTEN, error);
    if (!records)
        return false;
    Record record = {0};
    bool hinted = false;
    *glance = (Glance){0};
    while (record.index < RECORDS_TO_PEEK && records_next(records, &record, NULL)) {
        Span line = span_head(record.text, LIMIT_MATCHED_BYTES);
        hinted = hinted || hints_at_telemetry(line);
        glance->ambiguous = record.index == 1 ? smi_row_is_ambiguous(line) : glance->ambiguous;
    }
    guint most = 0;
    for (size_t i = 0; hinted && i < G_N_ELEMENTS(READERS); i++) {
        g_autoptr(Source) head = read_telemetry(path, READERS[i], RECORDS_TO_PEEK, NULL);
        if (head && sample_count(head->telemetry) > most) {
            most = sample_count(head->telemetry);
            glance->reader = READERS[i];
        }
    }
    return true;
}

bool source_peek(const char *path, bool *may_be_telemetry, GError **error) {
    Glance glance;
    if (!glance_at(path, &glance, error))
        return false;
    *may_be_telemetry = glance.reader != NULL;
    return true;
}

static guint measurement_count(const Source *source) {
    return source->timeline ? source->timeline->steps->len : 0;
}

/* A short file that reads poorly may be a paste with wrapped lines. */
static Source *read_log(const char *path, const ReadOptions *options, GError **error) {
    g_autoptr(Source) plain = source_new(RECORDS_AS_WRITTEN);
    g_autoptr(GError) failure = NULL;
    training_log_read(plain, path, options, &failure);
    bool readable = !failure || failure->code == PARSE_ERROR_UNUSABLE;
    if (readable && plain->records > 1 && plain->records <= LONGEST_PASTE &&
        plain->records_used <= plain->records * 2 / 3) {
        g_autoptr(Source) joined = source_new(RECORDS_UNWRAPPED);
        bool read = training_log_read(joined, path, options, NULL);
        bool tidier = joined->records_used * 4 >= joined->records * 3 &&
                      joined->records * 3 <= plain->records * 2;
        bool described = read && !failure && strcmp(joined->format, "inferred") != 0 &&
                         strcmp(plain->format, "inferred") == 0;
        if (read && tidier &&
            (failure || described || measurement_count(joined) > measurement_count(plain)))
            return g_steal_pointer(&joined);
    }
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    return g_steal_pointer(&plain);
}

Source *source_read(const char *path, const ReadOptions *options, GError **error) {
    Glance glance;
    if (!glance_at(path, &glance, error))
        return NULL;
    if (glance.ambiguous && !glance.reader && !options->pattern) {
        g_set_error_literal(
            error, PARSE_ERROR, PARSE_ERROR_UNUSABLE,
            "rows of numbers with no header and no units, so nothing says which column is which. "
            "Add the header line, "
            "or capture with: nvidia-smi "
            "--query-gpu=timestamp,index,utilization.gpu,memory.used,clocks.sm --format=csv -l 1");
        return NULL;
    }
    if (!glance.reader)
        return read_log(path, options, error);
    g_autoptr(Source) telemetry = read_telemetry(path, glance.reader, LIMIT_RECORDS, error);
    if (!telemetry || telemetry->records - telemetry->records_used < ENOUGH_MEASUREMENTS)
        return g_steal_pointer(&telemetry);
    /* Many training logs open with one nvidia-smi table. */
    bool only_a_banner =
        glance.reader == &smi_table_reader && telemetry->records_used < telemetry->records / 3;
    g_autoptr(Source) log = read_log(path, options, only_a_banner ? error : NULL);
    return only_a_banner || (log && measurement_count(log) >= ENOUGH_MEASUREMENTS - 1)
               ? g_steal_pointer(&log)
               : g_steal_pointer(&telemetry);
}
