/* Gathers lines, and writes them in one call. */
#include "analyzer/record/journal.h"

#include "analyzer/base/app.h"
#include "parsers/text/span.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool journal_open(Journal *journal, const char *folder, const char *name, bool *complained) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return false;
    journal->descriptor = descriptor;
    journal->pending = g_string_new(NULL);
    journal->complained = complained;
    return true;
}

void journal_flush(Journal *journal) {
    GString *pending = journal->pending;
    for (size_t done = 0; journal->descriptor >= 0 && done < pending->len;) {
        gssize wrote = write(journal->descriptor, pending->str + done, pending->len - done);
        done += (size_t)MAX(wrote, 0);
        if (wrote >= 0 || errno == EINTR)
            continue;
        if (!*journal->complained)
            app_say("the recording stops here (%s); the job goes on", g_strerror(errno));
        *journal->complained = true;
        close(journal->descriptor);
        journal->descriptor = -1;
    }
    g_string_truncate(pending, 0);
}

void journal_close(Journal *journal) {
    if (!journal->pending)
        return;
    journal_flush(journal);
    if (journal->descriptor >= 0)
        close(journal->descriptor);
    g_string_free(g_steal_pointer(&journal->pending), TRUE);
}

void journal_fact(Journal *journal, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = span_to_text(span_trim(span_of(value)));
    if (*text)
        g_string_append_printf(journal->pending, "fact %s %s\n", name, text);
}

void journal_columns(Journal *journal, EntityKind kind) {
    g_string_append_printf(journal->pending, "columns %s", entity_kind_name(kind));
    for (Measure m = entity_kind_first_measure(kind); m < entity_kind_first_measure(kind + 1); m++)
        g_string_append_printf(journal->pending, " %s", measure_info(m)->name);
    g_string_append_c(journal->pending, '\n');
}

void journal_sample(Journal *journal, EntityKind kind, long number, const Sample *sample) {
    const float exact_below = 1e6F;
    GString *line = journal->pending;
    g_string_append_printf(line, "%c %ld", entity_kind_name(kind)[0], number);
    for (Measure m = entity_kind_first_measure(kind); m < entity_kind_first_measure(kind + 1);
         m++) {
        float value = sample->value[m];
        char text[G_ASCII_DTOSTR_BUF_SIZE] = "-";
        if (isfinite(value))
            g_snprintf(text, sizeof text, value < exact_below ? "%.0f" : "%.3g", fmaxf(value, 0));
        g_string_append(g_string_append_c(line, ' '), text);
    }
    g_string_append_c(line, '\n');
}
