/* libFuzzer's entry. STALLSCAN_FUZZ names the target: "page", "template", or a parser, whose input
 * goes through the same front door as a user's file and on through the detectors. */
#include "analyzer/detect/diagnose.h"
#include "analyzer/pages/format_page.h"
#include "analyzer/pages/rule_page.h"
#include "analyzer/report/layout.h"
#include "analyzer/report/redact.h"
#include "rules/mustache.h"
#include "tests/unit/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void fuzz_page(const char *text) {
    g_autoptr(Page) page = page_parse("fuzz.md", text, NULL);
    g_autoptr(Catalog) catalog = catalog_new();
    RuleBook *book = rule_book_new();
    if (page) {
        format_page_load(page, catalog, NULL);
        rule_page_load(page, book, catalog, NULL);
    }
    rule_book_free(book);
}

static void fuzz_template(const char *text, const Redactor *redactor) {
    json_auto_t *scope = json_pack("{s:s, s:f, s:[{s:i}, s], s:{s:s}}", "title", text, "share", 0.5,
                                   "findings", "count", 2, "`|", "main", "pattern", "shift");
    g_free(redactor_apply(redactor, text));
    if (mustache_check(text, 1, NULL)) {
        g_autofree char *rendered = mustache_render(text, (const json_t *[]){scope}, 1, NULL);
        g_autofree char *laid_out = layout_markdown(rendered);
        g_free(layout_in_colour(laid_out));
        json_decref(mustache_items(rendered, NULL));
    }
}

static void fuzz_parser(const Knowledge *knowledge, const char *bytes, size_t size) {
    g_autoptr(Source) source = read_bytes(knowledge, bytes, size, NULL);
    if (source) {
        g_autoptr(Run) run = run_from_source(source);
        diagnosis_free(diagnose(run));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Knowledge *knowledge;
    static Redactor *redactor;
    knowledge = knowledge ? knowledge : knowledge_load(NULL, NULL, NULL);
    redactor = redactor ? redactor : redactor_new(knowledge->catalog);
    const char *target = g_getenv("STALLSCAN_FUZZ");
    g_autofree char *text = g_utf8_make_valid((const char *)data, (gssize)size);
    if (g_strcmp0(target, "page") == 0) {
        fuzz_page(text);
    } else if (g_strcmp0(target, "template") == 0) {
        fuzz_template(text, redactor);
    } else {
        fuzz_parser(knowledge, (const char *)data, size);
    }
    return 0;
}
