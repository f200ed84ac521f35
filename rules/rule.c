/* Keeps the rules in order of rank. */
#include "rules/rule.h"

void rule_free(Rule *rule) {
    if (!rule)
        return;
    for (RuleText text = 0; text < TEXT_COUNT; text++)
        g_free(rule->text[text]);
    g_free(rule->name);
    g_free(rule->path);
    g_strfreev(rule->patterns);
    g_free(rule->cause);
    g_free(rule->query);
    g_free(rule);
}

bool rule_explains(const Rule *rule, const char *pattern) {
    return g_strv_contains((const char *const *)rule->patterns, pattern);
}

const char *rule_text_heading(RuleText text) {
    static const char *const headings[TEXT_COUNT] = {"Headline", "Evidence", "Candidates",
                                                     "Confirm",  "Fix",      "Will not help"};
    return headings[text];
}

const char *rule_text_key(RuleText text) {
    static const char *const keys[TEXT_COUNT] = {"title",   "evidence", "candidates",
                                                 "confirm", "fix",      "will_not_help"};
    return keys[text];
}

RuleBook *rule_book_new(void) {
    RuleBook *book = g_new(RuleBook, 1);
    *book = (RuleBook){g_ptr_array_new_with_free_func((GDestroyNotify)rule_free), json_object()};
    return book;
}

void rule_book_free(RuleBook *book) {
    if (book) {
        g_ptr_array_unref(book->rules);
        json_decref(book->frameworks);
        g_free(book);
    }
}

void rule_book_add(RuleBook *book, Rule *rule) {
    for (guint i = book->rules->len; i-- > 0;) {
        if (g_str_equal(((Rule *)book->rules->pdata[i])->name, rule->name))
            g_ptr_array_remove_index(book->rules, i);
    }
    guint place = 0;
    while (place < book->rules->len && ((Rule *)book->rules->pdata[place])->rank > rule->rank)
        place++;
    g_ptr_array_insert(book->rules, (gint)place, rule);
}
