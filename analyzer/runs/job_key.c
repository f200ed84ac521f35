/* Builds the key from what stays the same when a job is run again. */
#include "analyzer/runs/job_key.h"

/* The digits of "run3" and "train-0412" tell runs apart; those of "resnet50" tell jobs apart. */
static void append_without_serials(const Catalog *catalog, GString *key, const char *name) {
    for (const char *at = name; *at;) {
        size_t letters = strcspn(at, "0123456789-_. ");
        size_t digits = strspn(at + letters, "0123456789");
        g_autofree char *word = g_ascii_strdown(at, (gssize)letters);
        if (letters > 0)
            g_string_append_printf(key, "%s%s", key->len ? "-" : "", word);
        if (letters > 0 && !catalog_lists(catalog, LIST_SERIAL_WORDS, span_of(word)))
            g_string_append_len(key, at + letters, (gssize)digits);
        at += MAX(letters + digits, 1);
    }
}

static int first_epoch_length(const Timeline *timeline) {
    const Interval *at = (const Interval *)timeline->steps->data;
    for (guint i = 1; i < timeline->steps->len; i++) {
        if ((at[i].flags & (STARTS_EPOCH | STARTS_ATTEMPT)) == STARTS_EPOCH)
            return at[i].step - at[i].epoch_step - (at[i - 1].step - at[i - 1].epoch_step);
    }
    return 0;
}

char *job_key(const Catalog *catalog, const Run *run) {
    const RunSource *source = &g_array_index(run->sources, RunSource, 0);
    g_autoptr(GString) key = g_string_new(NULL);
    append_without_serials(catalog, key, run->name);
    if (key->len == 0 || catalog_lists(catalog, LIST_COMMON_NAMES, span_of(key->str))) {
        g_autofree char *folder = g_path_get_dirname(source->origin);
        g_autofree char *name = g_path_get_basename(folder);
        append_without_serials(catalog, key, name);
    }
    g_string_append_printf(key, " %s", source->format);
    if (facts_integer(run->facts, "batch_size") > 0)
        g_string_append_printf(key, " batch=%d", facts_integer(run->facts, "batch_size"));
    if (first_epoch_length(run->timeline) > 0)
        g_string_append_printf(key, " epoch=%d", first_epoch_length(run->timeline));
    return span_to_text(span_of(key->str));
}
