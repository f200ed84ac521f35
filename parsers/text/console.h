/* A job's output as it was caught: fragments, each with the time at which it was written. */
#pragma once

#include "parsers/text/span.h"

/* A line, or a bar's frame. */
typedef struct {
    double clock; /* of the last write that added to it */
    uint32_t offset, length;
    char end; /* '\n', or '\r' if something was drawn over it */
} Utterance;

typedef struct {
    GString *text;
    GArray *utterances;
    bool is_batched; /* its clocks are those of flushes, seconds after the writes */
    struct {
        GString *text;
        double clock;
        bool returned; /* a carriage return has come, which a line end may yet follow */
    } open[2];         /* on each stream */
} Console;

Console *console_new(void);
void console_free(Console *console);

/* What comes after LIMIT_CONSOLE_BYTES is dropped. */
void console_write(Console *console, bool stream, double clock, Span fragment);

/* Ends the open lines, and puts all in the order of their clocks. */
void console_close(Console *console);

typedef enum {
    STAMPS_NONE,
    STAMPS_COARSE, /* whole seconds */
    STAMPS_FINE
} Stamps;

/* Appends the utterances, as a log would have them. */
void console_narrate(const Console *console, Stamps stamps, GString *text);

/* Drops the utterances, and keeps the lines that are still open. */
void console_forget(Console *console);

static inline const Utterance *console_at(const Console *console, guint i) {
    return &g_array_index(console->utterances, Utterance, i);
}

static inline Span console_text(const Console *console, const Utterance *utterance) {
    return (Span){console->text->str + utterance->offset, utterance->length};
}
