/* Seeded properties of reading, over the samples. */
#include "analyzer/detect/diagnose.h"
#include "parsers/base/error.h"
#include "tests/unit/support.h"
#include "tests/unit/testing.h"

static const char *const SAMPLES[] = {
    "samples/slows-within-epoch/train.log", "samples/logger-on/train.log",
    "samples/jitter-6-workers/gpu.csv",     "samples/jitter-6-workers/iotop.txt",
    "tests/data/bars/keras-3.log",          "tests/data/lines/steps-semicolons.csv",
    "tests/data/lines/minutes-seconds.log", "tests/data/gpu/table.log"};

static GString *load(const char *path) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return g_string_new(text);
}

/* Of every figure that was read. */
static char *digest_of(const Knowledge *knowledge, const char *bytes, size_t length) {
    g_autoptr(Source) source = read_bytes(knowledge, bytes, length, NULL);
    assert_non_null(source);
    g_autoptr(GString) figures = g_string_new(source->format);
    for (guint i = 0; source->timeline && i < source->timeline->steps->len; i++) {
        const Interval *interval = &g_array_index(source->timeline->steps, Interval, i);
        g_string_append_printf(figures, " %d %d %a %a", interval->step, interval->steps,
                               interval->seconds, interval->clock);
    }
    for (guint e = 0; e < source->entities->len; e++) {
        const Entity *entity = source->entities->pdata[e];
        for (guint i = 0; i < entity_length(entity); i++) {
            g_string_append_printf(figures, " %s %a", entity->name, entity_clock(entity, i));
            for (Measure measure = entity->first; measure < entity->end; measure++)
                g_string_append_printf(figures, " %a", entity_value(entity, measure, i));
        }
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, figures->str, (gssize)figures->len);
}

static void assert_reads_alike(const Knowledge *knowledge, const GString *original,
                               const char *bytes, size_t length) {
    g_autofree char *wanted = digest_of(knowledge, original->str, original->len);
    g_autofree char *got = digest_of(knowledge, bytes, length);
    assert_string_equal(got, wanted);
}

static void any_cut_is_read_or_refused(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t s = 0; s < G_N_ELEMENTS(SAMPLES); s++) {
        g_autoptr(GString) text = load(SAMPLES[s]);
        for (int cut = 0; cut < 60; cut++) {
            int from = cut % 2 ? 0 : g_rand_int_range(random, 0, (int)text->len);
            int length = g_rand_int_range(random, 0, (int)text->len - from + 1);
            g_autoptr(GError) error = NULL;
            g_autoptr(Source) source = read_bytes(*state, text->str + from, (size_t)length, &error);
            assert_true(source || error->code == PARSE_ERROR_UNUSABLE);
            g_autoptr(Run) run = source ? run_from_source(source) : NULL;
            g_autoptr(Diagnosis) diagnosis = run ? diagnose(run) : NULL;
            assert_false(run && run_has_steps(run) && !run->timeline->totals_unsure &&
                         !(diagnosis->summary.wall_seconds > 0));
        }
    }
}

static void buffer_boundaries_change_nothing(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t s = 0; s < G_N_ELEMENTS(SAMPLES); s++) {
        g_autoptr(GString) text = load(SAMPLES[s]);
        for (int trial = 0; trial < 12; trial++) { /* the first block ends at 8 KiB */
            g_autofree char *padding =
                g_strnfill((gsize)g_rand_int_range(random, 7700, 8192), '\n');
            g_autofree char *moved = g_strconcat(padding, text->str, NULL);
            assert_reads_alike(*state, text, moved, strlen(moved));
        }
    }
}

static void encodings_and_line_ends_change_nothing(void **state) {
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"};
    for (size_t s = 0; s < G_N_ELEMENTS(SAMPLES); s++) {
        g_autoptr(GString) text = load(SAMPLES[s]);
        for (size_t variant = 0; variant < 2 * G_N_ELEMENTS(encodings); variant++) {
            g_autoptr(GString) changed = g_string_prepend(g_string_new(text->str), "\xEF\xBB\xBF");
            if (variant % 2)
                g_string_replace(changed, "\n", "\r\n", 0);
            gsize length = 0;
            g_autofree char *bytes =
                g_convert(changed->str, -1, encodings[variant / 2], "UTF-8", NULL, &length, NULL);
            assert_reads_alike(*state, text, bytes, length);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_cut_is_read_or_refused),
                                       cmocka_unit_test(buffer_boundaries_change_nothing),
                                       cmocka_unit_test(encodings_and_line_ends_change_nothing)};
    return cmocka_run_group_tests(tests, load_knowledge, free_knowledge);
}
