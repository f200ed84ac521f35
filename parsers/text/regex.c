/* Wraps PCRE2, and compiles a pattern to machine code once it proves hot. */
#include "parsers/text/regex.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MOST_GROUPS = 64,
    USES_BEFORE_JIT = 64, /* compiling every pattern to machine code would dominate a small log */
};

struct Regex {
    pcre2_code *interpreted;
    pcre2_code *compiled; /* set once, by whichever thread finds the pattern hot */
    int uses;
    Sieve *sieve;
};

struct Matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    const PCRE2_SIZE *offsets;
    const char *subject;
    unsigned groups;
    unsigned abandoned;
};

#define NUMBER "(?:\\d++(?:[.,]\\d++)*+(?:[eE][-+]?\\d++)?+)"
#define TIME_UNIT                                                                                  \
    "(?:m?s(?:ec(?:ond)?s?)?|[un]s|\\xC2\\xB5s|m(?:in(?:ute)?s?)?|h(?:r|ours)?)(?![A-Za-z_])"

static GString *expand_shorthands(const char *pattern) {
    GString *text = g_string_new(pattern);
    g_string_replace(text, "{count}", "(?:\\d++(?:,\\d{3}(?!\\d))*+)", 0);
    g_string_replace(text, "{number}", NUMBER, 0);
    g_string_replace(text, "{duration}",
                     "(?:(?:\\d+ ?(?:days?,|[dhm](?![a-z])) ?(?=\\d))*+(?:\\d++:)*+" NUMBER
                     "(?: ?" TIME_UNIT ")?+)",
                     0);
    return text;
}

Regex *regex_new(const char *pattern, GError **error) {
    g_autoptr(GString) text = expand_shorthands(pattern);
    int problem = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text->str, text->len, PCRE2_DUPNAMES, &problem, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[160];
        pcre2_get_error_message(problem, message, sizeof message);
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_PATTERN, "broken pattern: %s", (char *)message);
        return NULL;
    }
    Regex *regex = g_new0(Regex, 1);
    regex->interpreted = code;
    regex->sieve = sieve_new(text->str);
    return regex;
}

void regex_free(Regex *regex) {
    if (regex) {
        pcre2_code_free(regex->interpreted);
        pcre2_code_free(regex->compiled);
        sieve_free(regex->sieve);
        g_free(regex);
    }
}

unsigned regex_name_count(const Regex *regex) {
    uint32_t count = 0;
    pcre2_pattern_info(regex->interpreted, PCRE2_INFO_NAMECOUNT, &count);
    return count;
}

const char *regex_name(const Regex *regex, unsigned position, unsigned *group) {
    PCRE2_SPTR table = NULL;
    uint32_t entry_size = 0;
    pcre2_pattern_info(regex->interpreted, PCRE2_INFO_NAMETABLE, &table);
    pcre2_pattern_info(regex->interpreted, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
    PCRE2_SPTR entry = table + (size_t)position * entry_size;
    *group = (unsigned)entry[0] << 8 | entry[1];
    return (const char *)entry + 2;
}

bool regex_may_fit(const Regex *regex, const Grams *grams) {
    return sieve_passes(regex->sieve, grams);
}

char *regex_replace(const Regex *regex, const char *text, const char *replacement) {
    const uint32_t options =
        PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY;
    PCRE2_SIZE size = strlen(text) + 1;
    char *result = NULL;
    int status = PCRE2_ERROR_NOMEMORY;
    while (status == PCRE2_ERROR_NOMEMORY && size != PCRE2_UNSET) {
        result = g_realloc(result, size);
        status = pcre2_substitute(regex->interpreted, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                                  options, NULL, NULL, (PCRE2_SPTR)replacement,
                                  PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)result, &size);
    }
    if (status < 0)
        result[0] = '\0'; /* callers replace secrets, so failure must not leak them */
    return result;
}

Matcher *matcher_new(void) {
    Matcher *matcher = g_new0(Matcher, 1);
    matcher->data = pcre2_match_data_create(MOST_GROUPS, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    matcher->offsets = pcre2_get_ovector_pointer(matcher->data);
    pcre2_set_match_limit(matcher->context, LIMIT_BACKTRACKING);
    return matcher;
}

void matcher_free(Matcher *matcher) {
    if (matcher) {
        pcre2_match_data_free(matcher->data);
        pcre2_match_context_free(matcher->context);
        g_free(matcher);
    }
}

/* NULL while the pattern is cold, and on machines where PCRE2 has no JIT. */
static const pcre2_code *machine_code(Regex *regex) {
    if (g_atomic_int_get(&regex->uses) <= USES_BEFORE_JIT &&
        g_atomic_int_add(&regex->uses, 1) == USES_BEFORE_JIT) {
        pcre2_code *copy = pcre2_code_copy(regex->interpreted);
        size_t size = 0;
        if (pcre2_jit_compile(copy, PCRE2_JIT_COMPLETE) == 0 &&
            pcre2_pattern_info(copy, PCRE2_INFO_JITSIZE, &size) == 0 && size > 0) {
            g_atomic_pointer_set(&regex->compiled, copy);
        } else {
            pcre2_code_free(copy);
        }
    }
    return g_atomic_pointer_get(&regex->compiled);
}

bool matcher_find(Matcher *matcher, Regex *regex, Span text) {
    const pcre2_code *compiled = machine_code(regex);
    PCRE2_SPTR subject = (PCRE2_SPTR)text.start;
    size_t length = MIN(text.length, (size_t)LIMIT_MATCHED_BYTES);
    int status =
        compiled ? pcre2_jit_match(compiled, subject, length, 0, 0, matcher->data, matcher->context)
                 : pcre2_match(regex->interpreted, subject, length, 0, 0, matcher->data,
                               matcher->context);
    matcher->abandoned += status < PCRE2_ERROR_NOMATCH;
    matcher->subject = text.start;
    matcher->groups = status > 0 ? (unsigned)status : status == 0 ? MOST_GROUPS : 0;
    return status >= 0;
}

Span matcher_group(const Matcher *matcher, unsigned group) {
    const PCRE2_SIZE *pair = matcher->offsets + 2 * (size_t)group;
    if (group >= matcher->groups || pair[0] == PCRE2_UNSET || pair[1] < pair[0])
        return (Span){NULL, 0};
    return (Span){matcher->subject + pair[0], pair[1] - pair[0]};
}

unsigned matcher_abandoned(const Matcher *matcher) {
    return matcher->abandoned;
}
