/* Reads a run-ID.wandb file: LevelDB's log format, in which records are cut to fit fixed blocks. */
#include "parsers/base/limits.h"
#include "parsers/trackers/crc.h"
#include "parsers/trackers/readers.h"
#include "parsers/trackers/wandb_record.h"
#include "parsers/trackers/wire.h"

#define MAGIC ":W&B\xE1\xBE"

enum {
    OPENING_BYTES = 7,
    BLOCK_SIZE = 32768,
    CHUNK_HEADER_BYTES = 7, /* checksum, length, type */
    CHUNK_WHOLE = 1,
    CHUNK_FIRST = 2,
    CHUNK_LAST = 4,
};

typedef struct {
    Board *board;
    Crc crc;
    GString *block;
    int64_t offset; /* of the block */
    GString *record;
    bool in_record; /* its first chunk was sound, and so were all since */
} Chunks;

static bool sniff(Span head) {
    return span_opens_with(head, MAGIC);
}

static void take_chunk(Chunks *chunks, int type, Span data) {
    if (type == CHUNK_WHOLE || type == CHUNK_FIRST) {
        g_string_truncate(chunks->record, 0);
        chunks->in_record = true;
    }
    chunks->in_record &= chunks->record->len <= LIMIT_LINE_BYTES;
    if (!chunks->in_record)
        return;
    g_string_append_len(chunks->record, data.start, (gssize)data.length);
    if (type == CHUNK_WHOLE || type == CHUNK_LAST) {
        wandb_take_record(chunks->board, (Span){chunks->record->str, chunks->record->len});
        chunks->in_record = false;
    }
}

/* After damage the next block is the first place known to start a chunk. */
static void take_block(Chunks *chunks) {
    const GString *block = chunks->block;
    for (size_t at = chunks->offset == 0 ? OPENING_BYTES : 0;
         at + CHUNK_HEADER_BYTES <= block->len;) {
        const char *header = block->str + at;
        size_t length = wire_fixed(header + 4, 2);
        size_t end = at + CHUNK_HEADER_BYTES + length;
        if (header[6] == 0 || (end > block->len && end <= BLOCK_SIZE))
            break; /* padding, or a file that is still being written */
        if (end > BLOCK_SIZE ||
            crc_of(&chunks->crc, (Span){header + 6, length + 1}) != wire_fixed(header, 4)) {
            board_note_damage(chunks->board, chunks->offset + (int64_t)at);
            chunks->in_record = false;
            break;
        }
        take_chunk(chunks, header[6], (Span){header + CHUNK_HEADER_BYTES, length});
        at = end;
    }
    chunks->offset += (int64_t)block->len;
    g_string_truncate(chunks->block, 0);
}

static bool feed(void *state, Span bytes, GError **error) {
    Chunks *chunks = state;
    while (bytes.length > 0) {
        Span piece = span_head(bytes, BLOCK_SIZE - chunks->block->len);
        bytes = span_between(span_end(piece), span_end(bytes));
        if (g_string_append_len(chunks->block, piece.start, (gssize)piece.length)->len ==
            BLOCK_SIZE)
            take_block(chunks);
    }
    return board_has_room(chunks->board, error);
}

static bool finish(void *state, G_GNUC_UNUSED GError **error) {
    take_block(state);
    return true;
}

static void *start(const Intake *intake) {
    Chunks *chunks = g_new(Chunks, 1);
    *chunks =
        (Chunks){.board = intake->board, .block = g_string_new(NULL), .record = g_string_new(NULL)};
    crc_init(&chunks->crc, CRC_ZLIB);
    intake->board->tracker = TRACKER_WANDB;
    return chunks;
}

static void chunks_free(void *state) {
    Chunks *chunks = state;
    g_string_free(chunks->block, TRUE);
    g_string_free(chunks->record, TRUE);
    g_free(chunks);
}

const Reader wandb_reader = {.name = "wandb",
                             .title = "A Weights & Biases run, from version 0.10",
                             .sniff = sniff,
                             .feed = feed,
                             .start = start,
                             .finish = finish,
                             .free = chunks_free};
