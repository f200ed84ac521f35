#include "tests/unit/support.h"

#include <unistd.h>

char *scratch_file(const char *bytes, size_t length) {
    char *path = NULL;
    int descriptor = g_file_open_tmp("stallscan-test-XXXXXX", &path, NULL);
    if (descriptor < 0 || write(descriptor, bytes, length) != (ssize_t)length)
        g_error("cannot write a temporary file");
    close(descriptor);
    return path;
}

void scratch_remove(char *path) {
    unlink(path);
    g_free(path);
}

Source *read_bytes(const Knowledge *knowledge, const char *bytes, size_t length, GError **error) {
    char *path = scratch_file(bytes, length);
    Source *source = source_read(path, &(ReadOptions){.catalog = knowledge->catalog}, NULL, error);
    scratch_remove(path);
    return source;
}

int load_knowledge(void **state) {
    *state = knowledge_load(NULL, NULL, NULL);
    return *state == NULL;
}

int free_knowledge(void **state) {
    knowledge_free(*state);
    return 0;
}

Run *run_from_source(Source *source) {
    Run *run = run_new("test");
    if (source->timeline) {
        timeline_free(run->timeline);
        run->timeline = g_steal_pointer(&source->timeline);
    }
    g_ptr_array_extend_and_steal(run->entities, source->entities);
    source->entities = entities_new();
    return run;
}
