/* Walks a pattern's groups and branches. Whatever is not a plain literal merely ends one. */
#include "parsers/text/sieve.h"

#include "parsers/base/limits.h"

enum {
    SHORTEST = 2, /* bytes of a literal; most lines have any single one */
    TELLING = 5,  /* a longer one rules out no more lines */
};

struct Sieve {
    guint count;
    uint16_t grams[][3]; /* for each literal, of its first, middle and last bytes */
};

/* Of the low two or three bytes. */
static uint16_t gram_of(uint32_t bytes, size_t length) {
    return (uint16_t)((((bytes | 0x202020) << (32 - 8 * length) | 1) * 0x9E3779B1U) >>
                      (32 - GRAM_BITS));
}

void grams_collect(Grams *grams, Span line) {
    *grams = (Grams){0};
    uint32_t bytes = 0;
    for (size_t i = 0; i < MIN(line.length, (size_t)LIMIT_MATCHED_BYTES); i++) {
        bytes = bytes << 8 | (uint8_t)line.start[i];
        for (size_t length = 2; length <= 3; length++) {
            uint16_t gram = gram_of(bytes, length);
            grams->bits[gram / 64] |= UINT64_C(1) << gram % 64;
        }
    }
}

/* Literals are kept as a GPtrArray of strings, of which a match holds one; empty for no demand. */
static GPtrArray *literals_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

static double merit(const GPtrArray *literals) {
    double passing = 0; /* roughly, the share of lines that hold one */
    for (guint i = 0; i < literals->len; i++)
        passing += 1.0 / (1 << 3 * MIN(strlen(literals->pdata[i]), (size_t)TELLING));
    return literals->len > 0 ? 1 / passing : 0;
}

/* Takes `other`. */
static void keep_better(GPtrArray **best, GPtrArray *other) {
    bool better = merit(other) > merit(*best);
    g_ptr_array_unref(better ? *best : other);
    *best = better ? other : *best;
}

static void end_literal(GPtrArray **best, GString *literal) {
    if (literal->len >= SHORTEST) {
        GPtrArray *alone = literals_new();
        g_ptr_array_add(alone, g_strdup(literal->str));
        keep_better(best, alone);
    }
    g_string_truncate(literal, 0);
}

static const char *past_class(const char *at) {
    at += 1 + (at[1] == '^');
    for (const char *first = at; *at != ']' || at == first;)
        at += *at == '\\' ? 2 : 1;
    return at + 1;
}

/* Passes a quantifier, and returns its first byte; or 0 if there is none. */
static char pass_quantifier(const char **at) {
    char first = **at;
    if (first == '\0' || !strchr("?*+{", first))
        return 0;
    *at += first == '{' ? strcspn(*at, "}") + 1 : 1;
    *at += strspn(*at, "?+");
    return first;
}

static GPtrArray *read_branches(const char **at);

static GPtrArray *read_group(const char **at) {
    const char *opening = *at + 1;
    bool negates = g_str_has_prefix(opening, "?!") || g_str_has_prefix(opening, "?<!");
    bool is_named = g_str_has_prefix(opening, "?<") && !strchr("=!", opening[2]);
    *at = is_named          ? strchr(opening, '>') + 1
          : *opening == '*' ? strchr(opening, ')')
          : *opening == '?' ? opening + 1 + strspn(opening + 1, "<ims-")
                            : opening;
    *at += *opening == '?' && !is_named && **at != ')';
    GPtrArray *literals = read_branches(at);
    ++*at;
    if (negates)
        g_ptr_array_set_size(literals, 0);
    return literals;
}

static GPtrArray *read_sequence(const char **at) {
    GPtrArray *best = literals_new();
    g_autoptr(GString) literal = g_string_new(NULL);
    while (**at && **at != '|' && **at != ')') {
        const char *atom = *at;
        bool is_escaped = *atom == '\\';
        g_autoptr(GPtrArray) inner = *atom == '(' ? read_group(at) : NULL;
        if (!inner)
            *at = *atom == '[' ? past_class(atom) : atom + 1 + is_escaped;
        bool is_plain = is_escaped ? !g_ascii_isalnum(atom[1]) : !strchr("([.^$", *atom);
        char quantifier = pass_quantifier(at);
        bool is_needed = !quantifier || quantifier == '+';
        if (is_plain && is_needed)
            g_string_append_c(literal, atom[is_escaped]);
        if (!is_plain || quantifier)
            end_literal(&best, literal);
        if (inner && is_needed)
            keep_better(&best, g_steal_pointer(&inner));
    }
    end_literal(&best, literal);
    return best;
}

static GPtrArray *read_branches(const char **at) {
    GPtrArray *all = read_sequence(at);
    bool each_demands = all->len > 0;
    while (**at == '|') {
        ++*at;
        GPtrArray *branch = read_sequence(at);
        each_demands &= branch->len > 0;
        g_ptr_array_extend_and_steal(all, branch);
    }
    if (!each_demands)
        g_ptr_array_set_size(all, 0);
    return all;
}

/* Whether the syntax that begins here is among what the walk knows. */
static bool is_known(const char *at) {
    if (*at == '\\')
        return !g_ascii_isalnum(at[1]) || strchr("bBdDsSwWhtnrAzK", at[1]);
    if (*at == '{')
        return is_digit(at[1]) && at[1 + strspn(at + 1, "0123456789,")] == '}';
    if (g_str_has_prefix(at, "(?"))
        return strchr(":)=!<>|", at[2 + strspn(at + 2, "ims-")]) && !g_str_has_prefix(at, "(?<*");
    if (g_str_has_prefix(at, "(*"))
        return g_str_has_prefix(at, "(*SKIP)") || g_str_has_prefix(at, "(*F)");
    return !g_str_has_prefix(at, "[:") || !(is_letter(at[2]) || at[2] == '^');
}

static bool is_ordinary(const char *pattern) {
    for (const char *at = pattern; *at; at += 1 + (*at == '\\')) {
        if (!is_known(at))
            return false;
    }
    return true;
}

Sieve *sieve_new(const char *pattern) {
    g_autoptr(GPtrArray) literals = is_ordinary(pattern) ? read_branches(&pattern) : literals_new();
    if (literals->len == 0)
        return NULL;
    Sieve *sieve = g_malloc(sizeof *sieve + literals->len * sizeof *sieve->grams);
    sieve->count = literals->len;
    for (guint i = 0; i < literals->len; i++) {
        const char *literal = literals->pdata[i];
        size_t length = strlen(literal) > SHORTEST ? SHORTEST + 1 : SHORTEST;
        for (size_t g = 0; g < G_N_ELEMENTS(*sieve->grams); g++) {
            const char *piece = literal + g * (strlen(literal) - length) / 2;
            uint32_t bytes = 0;
            for (size_t b = 0; b < length; b++)
                bytes = bytes << 8 | (uint8_t)piece[b];
            sieve->grams[i][g] = gram_of(bytes, length);
        }
    }
    return sieve;
}

void sieve_free(Sieve *sieve) {
    g_free(sieve);
}

static bool has(const Grams *grams, uint16_t gram) {
    return grams->bits[gram / 64] >> gram % 64 & 1;
}

bool sieve_passes(const Sieve *sieve, const Grams *grams) {
    for (guint i = 0; sieve && i < sieve->count; i++) {
        const uint16_t *pieces = sieve->grams[i];
        if (has(grams, pieces[0]) && has(grams, pieces[1]) && has(grams, pieces[2]))
            return true;
    }
    return !sieve;
}
