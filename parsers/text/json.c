/* Mends the text, and leaves the parsing to jansson. */
#include "parsers/text/json.h"

static void zero_bare_constants(GString *json) {
    bool in_string = false;
    for (gsize i = 0; i < json->len; i++) {
        char *at = json->str + i;
        if (in_string) {
            in_string = *at != '"';
            i += *at == '\\';
        } else if (*at == '"') {
            in_string = true;
        } else if (*at == 'N' || *at == 'I') {
            const char *word = *at == 'N' ? "NaN" : "Infinity";
            if (strncmp(at, word, strlen(word)) == 0) {
                memset(at, ' ', strlen(word));
                *at = '0';
            }
        }
    }
}

json_t *json_from_python(Span text, json_error_t *problem) {
    g_autoptr(GString) json = g_string_new_len(text.start, (gssize)text.length);
    zero_bare_constants(json);
    return json_loadb(json->str, json->len, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, problem);
}
