/* The sieve rules out lines that lack a pattern's literals, and never one that matches. */
#include "parsers/text/regex.h"
#include "tests/unit/testing.h"

static bool may_fit(const Regex *regex, const char *line) {
    Grams grams;
    grams_collect(&grams, span_of(line));
    return regex_may_fit(regex, &grams);
}

static void lines_without_the_literals_are_ruled_out(G_GNUC_UNUSED void **state) {
    static const char *const cases[][3] = {
        {"(?i)num_workers?=(\\d+)", "NUM_WORKER=4", "num_epochs=4"},
        {"(?<![a-z])(?:val|test(?:ing)?)\\b", "a test", "a train"},
        {"^(?=.*'seed')(?!.*epoch)", "{'seed': 1}", "epoch 1"},
        {"(?<step>\\d+)/\\d+ \\[(?:ETA)?", "1/2 [", "1/2 ETA"},
        {"best.*(*SKIP)(*F)|[]x]epoch", "]epoch", "step"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Regex) regex = regex_new(cases[i][0], NULL);
        assert_true(may_fit(regex, cases[i][1]));
        assert_false(may_fit(regex, cases[i][2]));
    }
}

static char *random_text(GRand *dice, const char *const *pieces, int choices, int length) {
    GString *text = g_string_new(NULL);
    while (length-- > 0)
        g_string_append(text, pieces[g_rand_int_range(dice, 0, choices)]);
    return g_string_free(text, FALSE);
}

static void no_match_of_a_random_pattern_is_ruled_out(G_GNUC_UNUSED void **state) {
    static const char *const syntax[] = {
        "ab",   "ba",  "abc",   "c",   "B",    "(",     "(?:",   "(?i)",     "(?i:",
        "(?=",  "(?!", "(?<=",  "(?|", "(?<!", ")",     ")",     ")",        ")",
        "|",    "?",   "*",     "+",   "{2}",  "{0,1}", "{",     ".",        "\\.",
        "[ab]", "[)]", "\\x61", "\\1", "\\Q",  "(?x) ", "(?<n>", "(*ACCEPT)"};
    static const char *const letters[] = {"ab", "ba", "abc", "a", "b", "c", "B", ".", "{", ")"};
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(Matcher) matcher = matcher_new();
    int matches = 0;
    int ruled_out = 0;
    for (int round = 0; round < 100000; round++) {
        g_autofree char *pattern = random_text(dice, syntax, G_N_ELEMENTS(syntax), 2 + round % 6);
        g_autoptr(Regex) regex = regex_new(pattern, NULL);
        for (int length = 0; regex && length < 20; length++) {
            g_autofree char *line = random_text(dice, letters, G_N_ELEMENTS(letters), length / 3);
            bool found = matcher_find(matcher, regex, span_of(line));
            matches += found;
            ruled_out += !may_fit(regex, line);
            if (found && !may_fit(regex, line))
                fail_msg("%s matches %s", pattern, line);
        }
    }
    assert_true(matches > 10000 && ruled_out > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lines_without_the_literals_are_ruled_out),
                                       cmocka_unit_test(no_match_of_a_random_pattern_is_ruled_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
