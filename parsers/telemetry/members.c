/* Recent PyTorch names its workers. Older ones are a trainer's forked or spawned children, as are
 * the ranks of some launchers, which have children of their own or use more than a core. */
#include "parsers/telemetry/members.h"

#include "parsers/model/values.h"

static const double MORE_THAN_A_CORE = 130; /* percent */

static bool says(Lexicon lexicon, const Member *member, Word word) {
    return lexicon_finds(lexicon, word, span_of(member->entity->label));
}

static double mean_cpu(const Member *member) {
    Mean cpu = {0};
    for (guint i = 0; i < entity_length(member->entity); i++)
        mean_add(&cpu, entity_value(member->entity, PROCESS_CPU, i), 1);
    return mean_of(cpu);
}

static Role role_of(const Member *member, Lexicon lexicon, bool workers_are_named) {
    if (says(lexicon, member, WORD_WORKER_PROCESS))
        return ROLE_WORKER;
    const Member *parent = member->parent;
    bool serves_forks = parent && says(lexicon, parent, WORD_FORK_SERVER);
    if (!serves_forks &&
        (says(lexicon, member, WORD_HELPER_PROCESS) || !says(lexicon, member, WORD_PYTHON_PROCESS)))
        return ROLE_HELPER;
    bool is_a_child =
        serves_forks || (parent && parent->role != ROLE_HELPER &&
                         (member->only_forked || says(lexicon, member, WORD_SPAWNED_PROCESS)));
    if (!is_a_child || mean_cpu(member) > MORE_THAN_A_CORE)
        return ROLE_TRAINER;
    return workers_are_named ? ROLE_HELPER : ROLE_WORKER;
}

void members_cast(GPtrArray *members, Lexicon lexicon) {
    static const char *const names[] = {"helper", "trainer", "worker"};
    Member **all = (Member **)members->pdata;
    bool workers_are_named = false;
    bool has_trainer = false;
    for (guint m = 0; m < members->len; m++)
        workers_are_named |= says(lexicon, all[m], WORD_WORKER_PROCESS);
    for (guint m = 0; m < members->len; m++) {
        all[m]->role = role_of(all[m], lexicon, workers_are_named);
        Member *parent = all[m]->parent;
        if (all[m]->role == ROLE_WORKER && parent && !says(lexicon, parent, WORD_FORK_SERVER))
            parent->role = ROLE_TRAINER;
        has_trainer |= all[m]->role == ROLE_TRAINER;
    }
    Member *busiest = NULL; /* the trainer need not be Python */
    for (guint m = 0; !has_trainer && m < members->len; m++) {
        if (all[m]->role == ROLE_HELPER && mean_cpu(all[m]) > (busiest ? mean_cpu(busiest) : -1))
            busiest = all[m];
    }
    for (guint m = 0; m < members->len; m++) {
        g_autofree char *label = all[m]->entity->label;
        all[m]->role = all[m] == busiest ? ROLE_TRAINER : all[m]->role;
        all[m]->entity->label = g_strconcat(names[all[m]->role], " ", label, NULL);
    }
}
