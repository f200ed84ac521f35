/* The table of readers, and the one pass that feeds a file to the reader that knows it. */
#include "parsers/source.h"

#include "parsers/base/error.h"
#include "parsers/io/decoder.h"
#include "parsers/io/text.h"
#include "parsers/log/log_reader.h"
#include "parsers/structured/readers.h"
#include "parsers/telemetry/readers.h"
#include "parsers/trackers/conclusion.h"
#include "parsers/trackers/mlflow_db.h"
#include "parsers/trackers/readers.h"

const Reader *const *source_readers(void) {
    /* Of each sort, the more particular come first. */
    static const Reader *const readers[] = {&tensorboard_reader,   &wandb_reader,
                                            &mlflow_metric_reader,

                                            &notebook_reader,      &trainer_state_reader,
                                            &wandb_lines_reader,   &wandb_export_reader,
                                            &text_reader,

                                            &recording_reader,     &stacks_reader,
                                            &top_reader,           &smi_dmon_reader,
                                            &iotop_reader,         &iostat_reader,
                                            &smi_table_reader,     &smi_csv_reader,
                                            &log_reader,           NULL};
    return readers;
}

static const Reader *reader_for(Span head, bool is_text) {
    const Reader *const *reader = source_readers();
    while (*reader &&
           !((*reader)->sniff && (*reader)->needs_text == is_text && (*reader)->sniff(head)))
        reader++;
    return *reader;
}

/* With no `reader`, the first that knows the file's head reads it. */
static bool read_through(Input *input, const Reader *reader, const Intake *intake,
                         Identity *identity, GError **error) {
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    gssize got = input_read(input, block, HEAD_BYTES, error);
    if (got < 0)
        return false;
    Span bytes = {block, (size_t)got};
    reader = reader ? reader : reader_for(bytes, false);
    if (!reader && input_is_hollow(input, bytes)) {
        g_set_error_literal(error, PARSE_ERROR, PARSE_ERROR_UNUSABLE, "binary file");
        return false;
    }
    g_autoptr(Decoder) decoder = reader ? NULL : decoder_new(bytes, error);
    if (!reader && !decoder)
        return false;
    if (decoder) {
        intake->source->transcript->text_offset = decoder_text_offset(decoder);
        bytes = decoder_feed(decoder, bytes);
        reader = reader_for(bytes, true);
    }

    void *state = reader->start(intake);
    while (reader->feed(state, bytes, error) &&
           (got = input_read(input, block, BLOCK_BYTES, error)) > 0) {
        bytes = (Span){block, (size_t)got};
        bytes = decoder ? decoder_feed(decoder, bytes) : bytes;
    }
    if (got == 0 && identity)
        *identity = input_identity(input);
    bool read = got == 0 && (!reader->finish || reader->finish(state, error));
    reader->free(state);
    return read;
}

static Intake intake_open(const ReadOptions *options) {
    return (Intake){.source = source_new(),
                    .options = options,
                    .lexicon = {options->catalog, matcher_new()},
                    .readers = source_readers(),
                    .board = board_new(),
                    .part = ""};
}

static Source *intake_close(Intake *intake, bool read, GError **error) {
    read = read && (intake->board->tracker == TRACKER_NONE || board_conclude(intake, error));
    board_free(intake->board);
    matcher_free(intake->lexicon.matcher);
    if (!read)
        g_clear_pointer(&intake->source, source_free);
    return intake->source;
}

static bool read_file(const char *path, const Reader *reader, const Intake *intake,
                      Identity *identity, GError **error) {
    g_autoptr(Input) input = input_open(path, identity ? INPUT_HASHED : INPUT_PLAIN, error);
    return input && read_through(input, reader, intake, identity, error);
}

Source *source_read(const char *path, const ReadOptions *options, Identity *identity,
                    GError **error) {
    Intake intake = intake_open(options);
    return intake_close(&intake, read_file(path, NULL, &intake, identity, error), error);
}

Source *source_read_parts(const GArray *parts, const ReadOptions *options, Identity *identity,
                          GError **error) {
    Intake intake = intake_open(options);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    Identity whole = {0};
    bool read = true;
    for (guint p = 0; read && p < parts->len; p++) {
        const Part *part = &g_array_index(parts, Part, p);
        Identity own = {0};
        intake.part = part->name;
        read = read_file(part->file, part->reader, &intake, identity ? &own : NULL, error);
        if (!read)
            g_prefix_error(error, "%s: ", part->name);
        g_checksum_update(digest, (const guchar *)own.hash, -1);
        whole.size += own.size;
    }
    g_strlcpy(whole.hash, g_checksum_get_string(digest), sizeof whole.hash);
    if (identity && read)
        *identity = whole;
    return intake_close(&intake, read, error);
}

Source *source_read_mlflow(const char *path, const char *id, const ReadOptions *options,
                           Identity *identity, GError **error) {
    Intake intake = intake_open(options);
    return intake_close(&intake, mlflow_db_read(path, id, intake.board, identity, error), error);
}
