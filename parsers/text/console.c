/* Joins each stream's fragments, and cuts them at line ends and carriage returns. */
#include "parsers/text/console.h"

#include "parsers/base/limits.h"
#include "parsers/text/clock.h"

enum {
    LONGEST_UTTERANCE = 64 << 10 /* bytes: output that has no line ends is cut into lines */
};

Console *console_new(void) {
    Console *console = g_new(Console, 1);
    *console = (Console){.text = g_string_new(NULL),
                         .utterances = g_array_new(FALSE, FALSE, sizeof(Utterance)),
                         .open = {{.text = g_string_new(NULL)}, {.text = g_string_new(NULL)}}};
    return console;
}

void console_free(Console *console) {
    g_string_free(console->text, TRUE);
    g_string_free(console->open[0].text, TRUE);
    g_string_free(console->open[1].text, TRUE);
    g_array_unref(console->utterances);
    g_free(console);
}

static void end_utterance(Console *console, bool stream, char end) {
    GString *text = console->open[stream].text;
    if (span_trim((Span){text->str, text->len}).length > 0) {
        Utterance utterance = {console->open[stream].clock, (uint32_t)console->text->len,
                               (uint32_t)text->len, end};
        g_array_append_val(console->utterances, utterance);
        g_string_append_len(console->text, text->str, (gssize)text->len);
    }
    g_string_truncate(text, 0);
    console->open[stream].returned = false;
}

void console_write(Console *console, bool stream, double clock, Span fragment) {
    if (console->text->len + console->open[stream].text->len > LIMIT_CONSOLE_BYTES)
        return;
    for (const char *at = fragment.start; at < span_end(fragment); at++) {
        if (*at == '\n') {
            end_utterance(console, stream, '\n');
        } else if (*at == '\r') {
            console->open[stream].returned = true;
        } else {
            if (console->open[stream].returned)
                end_utterance(console, stream, '\r');
            if (console->open[stream].text->len >= LONGEST_UTTERANCE)
                end_utterance(console, stream, '\n');
            g_string_append_c(console->open[stream].text, *at);
            console->open[stream].clock = clock;
        }
    }
}

static int by_clock(gconstpointer left, gconstpointer right) {
    double a = ((const Utterance *)left)->clock;
    double b = ((const Utterance *)right)->clock;
    return (a > b) - (a < b);
}

void console_close(Console *console) {
    end_utterance(console, false, '\n');
    end_utterance(console, true, '\n');
    g_array_sort(console->utterances, by_clock); /* which is stable */
}

void console_narrate(const Console *console, Stamps stamps, GString *text) {
    for (guint i = 0; i < console->utterances->len; i++) {
        const Utterance *utterance = console_at(console, i);
        if (stamps != STAMPS_NONE)
            stamp_append(text, utterance->clock, stamps == STAMPS_FINE);
        g_string_append_len(text, console_text(console, utterance).start, utterance->length);
        g_string_append_c(text, utterance->end);
    }
}

void console_forget(Console *console) {
    g_string_truncate(console->text, 0);
    g_array_set_size(console->utterances, 0);
}
