/* libFuzzer's entry. STALLSCAN_FUZZ names the target: "page", "template", or a parser, whose input
 * goes through the same front door as a user's file and on through the detectors. */
#include "analyzer/detect/diagnose.h"
#include "analyzer/pages/format_page.h"
#include "analyzer/pages/rule_page.h"
#include "analyzer/report/layout.h"
#include "analyzer/report/redact.h"
#include "parsers/trackers/crc.h"
#include "parsers/trackers/readers.h"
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

static void fuzz_parser(const Knowledge *knowledge, const Reader *reader, Span bytes) {
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    char *path = scratch_file(bytes.start, bytes.length);
    g_array_append_vals(parts, &(Part){path, "train/loss", reader}, 1);
    g_autoptr(Source) source =
        source_read_parts(parts, &(ReadOptions){.catalog = knowledge->catalog}, NULL, NULL);
    scratch_remove(path);
    if (source) {
        g_autoptr(Run) run = run_from_source(source);
        diagnosis_free(diagnose(run));
    }
}

static void put_checksum(char *at, uint32_t sum) {
    for (int byte = 0; byte < 4; byte++)
        at[byte] = (char)(sum >> 8 * byte);
}

/* Mutation alone never gets past a checksum, so those of all the records that fit are mended. */
static void mend_events(char *bytes, size_t size) {
    Crc crc;
    crc_init(&crc, CRC_CASTAGNOLI);
    for (size_t at = 0, length = 8; at + length + 4 <= size;) {
        uint32_t sum = crc_of(&crc, (Span){bytes + at, length});
        size_t next = length == 8 ? (uint8_t)bytes[at] | (size_t)(uint8_t)bytes[at + 1] << 8 : 8;
        put_checksum(bytes + at + length, (sum >> 15 | sum << 17) + 0xA282EAD8U);
        at += length + 4;
        length = next;
    }
}

static void mend_chunks(char *bytes, size_t size) {
    Crc crc;
    crc_init(&crc, CRC_ZLIB);
    for (size_t at = 7, length = 0; at + 7 <= size; at += 7 + length) {
        length = (uint8_t)bytes[at + 4] | (size_t)(uint8_t)bytes[at + 5] << 8;
        put_checksum(bytes + at,
                     crc_of(&crc, (Span){bytes + at + 6, MIN(length + 1, size - at - 6)}));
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
        g_autofree char *bytes = g_memdup2(data, size);
        if (g_strcmp0(target, "events") == 0)
            mend_events(bytes, size);
        if (g_strcmp0(target, "wandb") == 0)
            mend_chunks(bytes, size);
        fuzz_parser(knowledge, g_strcmp0(target, "mlflow") == 0 ? &mlflow_metric_reader : NULL,
                    (Span){bytes ? bytes : "", size});
    }
    return 0;
}
