/* Holds the report to its two pages: the patterns of redaction, and the names of its fields. */
#include "analyzer/base/assets.h"
#include "analyzer/cli/harvest.h"
#include "analyzer/report/scopes.h"
#include "tests/unit/support.h"
#include "tests/unit/testing.h"

static void check_redaction(const Redactor *redactor, const char *text, const char *expected) {
    g_autofree char *redacted = redactor_apply(redactor, text);
    assert_string_equal(redacted, expected);
}

static void secrets_go_and_evidence_stays(void **state) {
    Redactor *redactor = redactor_new(((Knowledge *)*state)->catalog);
    g_autoptr(Page) page = page_parse(REDACTION_PAGE, asset_text(REDACTION_PAGE), NULL);
    for (guint i = 0; i < page->blocks->len; i++) {
        const PagePart *block = &g_array_index(page->blocks, PagePart, i);
        g_auto(GStrv) lines = g_strsplit(block->text, "\n", -1);
        if (g_str_equal(block->name, "secret"))
            assert_true(i + 1 < page->blocks->len && g_str_equal(block[1].name, "sample"));
        for (char **line = lines; g_str_equal(block->name, "sample") && *line; line += 2) {
            assert_non_null(line[1]);
            check_redaction(redactor, line[0], line[1] + strlen("=> "));
        }
        for (char **line = lines; g_str_equal(block->name, "kept") && *line; line++)
            check_redaction(redactor, *line, *line);
    }
    redactor_free(redactor);
}

static void a_name_is_learnt_unless_it_is_anonymous(void **state) {
    Redactor *redactor = redactor_new(((Knowledge *)*state)->catalog);
    redactor_learn_from(redactor, "/home/alice/a.log");
    redactor_learn_from(redactor, "/home/user/b.log");
    check_redaction(redactor, "alice is a user", "<user> is a user");
    redactor_free(redactor);
}

/* Figures and facts are declared elsewhere. */
static void collect_names(json_t *value, GHashTable *names) {
    for (size_t i = 0; i < json_array_size(value); i++)
        collect_names(json_array_get(value, i), names);
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (value, key, member) {
        g_hash_table_add(names, g_strdup(key));
        if (json_is_array(member) || !(g_str_equal(key, "figures") || g_str_equal(key, "settings")))
            collect_names(member, names);
    }
}

static char *no_chart(G_GNUC_UNUSED void *state, G_GNUC_UNUSED Report *report,
                      G_GNUC_UNUSED int64_t id, G_GNUC_UNUSED const json_t *run,
                      G_GNUC_UNUSED const json_t *finding, G_GNUC_UNUSED bool leads) {
    return NULL;
}

static char *no_comparison_chart(G_GNUC_UNUSED void *state, G_GNUC_UNUSED Report *report) {
    return NULL;
}

/* All that the templates see of the samples, and of a file that cannot be read. */
static json_t *scopes_of_the_samples(void) {
    Options options = {.workers = -1, .threads = 1};
    g_autoptr(Workspace) workspace = workspace_new(&options, NULL);
    g_auto(Harvest) harvest = harvest_new();
    assert_true(
        harvest_files(&harvest, workspace, (char *[]){"samples", "no-such.log", NULL}, NULL));
    g_autoptr(Report) report = report_new(&(ReportRequest){.store = workspace->scanner.saver.store,
                                                           .templates = workspace->templates,
                                                           .catalog = workspace->knowledge->catalog,
                                                           .ids = harvest.ids,
                                                           .skipped = harvest.skipped});
    Medium medium = {.chart = no_chart, .comparison_chart = no_comparison_chart};
    json_t *scopes =
        json_pack("[o, o, o]", scope_of_overview(report, &medium),
                  scope_of_comparison(report, &medium), scope_of_footer(report, &medium, 0));
    for (guint i = 0; i < harvest.ids->len; i++)
        json_array_append_new(scopes, scope_of_run(report, &medium, report_id(harvest.ids, i)));
    return scopes;
}

static void the_declared_fields_are_those_of_the_report(G_GNUC_UNUSED void **state) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_auto_t *scopes = scopes_of_the_samples();
    json_array_append_new(scopes,
                          json_pack("{s:n, s:n}", "run", "body")); /* in one template only */
    collect_names(scopes, names);
    g_auto(GStrv) declared = templates_fields();
    for (char **name = declared; *name; name++) {
        if (!g_hash_table_remove(names, *name))
            fail_msg("fields.md names '%s' twice, or no report has it", *name);
    }
    g_autofree char **undeclared = (char **)g_hash_table_get_keys_as_array(names, NULL);
    if (undeclared[0])
        fail_msg("analyzer/report/fields.md lacks '%s'", undeclared[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(secrets_go_and_evidence_stays),
        cmocka_unit_test(a_name_is_learnt_unless_it_is_anonymous),
        cmocka_unit_test(the_declared_fields_are_those_of_the_report)};
    return cmocka_run_group_tests(tests, load_knowledge, free_knowledge);
}
