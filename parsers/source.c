/* The table of readers, and the one pass that feeds a file to the reader that knows it. */
#include "parsers/source.h"

#include "parsers/io/decoder.h"
#include "parsers/io/text.h"
#include "parsers/log/log_reader.h"
#include "parsers/structured/notebook.h"
#include "parsers/telemetry/readers.h"

const Reader *const *source_readers(void) {
    /* Of each sort, the more particular come first. */
    static const Reader *const readers[] = {
        &notebook_reader, &text_reader,

        &smi_dmon_reader, &iotop_reader, &iostat_reader, &smi_table_reader, &smi_csv_reader,
        &log_reader,      NULL};
    return readers;
}

static const Reader *reader_for(Span head, bool is_text) {
    const Reader *const *reader = source_readers();
    while (*reader &&
           !((*reader)->sniff && (*reader)->needs_text == is_text && (*reader)->sniff(head)))
        reader++;
    return *reader;
}

static bool read_through(Input *input, const Intake *intake, Identity *identity, GError **error) {
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    gssize got = input_read(input, block, HEAD_BYTES, error);
    if (got < 0)
        return false;
    Span bytes = {block, (size_t)got};
    const Reader *reader = reader_for(bytes, false);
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
    bool read = got == 0 && reader->finish(state, error);
    reader->free(state);
    return read;
}

Source *source_read(const char *path, const ReadOptions *options, Identity *identity,
                    GError **error) {
    g_autoptr(Input) input = input_open(path, identity ? INPUT_HASHED : INPUT_PLAIN, error);
    g_autoptr(Source) source = source_new();
    g_autoptr(Matcher) matcher = matcher_new();
    Intake intake = {source, options, {options->catalog, matcher}, source_readers()};
    return input && read_through(input, &intake, identity, error) ? g_steal_pointer(&source) : NULL;
}
