/* Keeps a curve for each tag, and bounds what a file can make it hold. */
#include "parsers/trackers/board.h"

#include "parsers/base/error.h"
#include "parsers/base/limits.h"

enum {
    LONGEST_TAG = 160,
    LONGEST_SETTING = 200,
    MOST_SETTINGS_BYTES = 1 << 20
};

static void curve_free(gpointer data) {
    Curve *curve = data;
    g_free(curve->tag);
    g_array_unref(curve->points);
    g_free(curve);
}

Board *board_new(void) {
    Board *board = g_new(Board, 1);
    *board = (Board){.curves = g_ptr_array_new_with_free_func(curve_free),
                     .by_tag = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .key = g_string_new(NULL),
                     .settings = g_string_new(NULL),
                     .console = console_new(),
                     .damaged_at = -1};
    return board;
}

void board_free(Board *board) {
    g_ptr_array_unref(board->curves);
    g_hash_table_unref(board->by_tag);
    g_string_free(board->key, TRUE);
    g_string_free(board->settings, TRUE);
    console_free(board->console);
    g_free(board->step_key);
    g_free(board->name);
    g_free(board);
}

static Curve *curve_for(Board *board, CurveKind kind, Span folder, Span name) {
    GString *key = g_string_truncate(board->key, 0);
    g_string_append_c(key, (char)('0' + kind));
    if (folder.length > 0)
        g_string_append_c(g_string_append_len(key, folder.start, (gssize)folder.length), '/');
    g_string_append_len(key, name.start, (gssize)MIN(name.length, (size_t)LONGEST_TAG));
    Curve *curve = g_hash_table_lookup(board->by_tag, key->str);
    if (curve || board->curves->len == LIMIT_CURVES)
        return curve;
    curve = g_new(Curve, 1);
    *curve = (Curve){span_to_text(span_of(key->str + 1)), kind,
                     g_array_new(FALSE, FALSE, sizeof(Point))};
    g_ptr_array_add(board->curves, curve);
    g_hash_table_insert(board->by_tag, g_strdup(key->str), curve);
    return curve;
}

void board_add(Board *board, CurveKind kind, Span folder, Span name, Point point) {
    Curve *curve =
        clock_from_unix(point.clock) == point.clock ? curve_for(board, kind, folder, name) : NULL;
    if (curve) {
        point.attempt = board->attempt;
        g_array_append_val(curve->points, point);
        board->points++;
    }
}

const Curve *board_find(const Board *board, CurveKind kind, const char *tag) {
    g_autofree char *key = g_strdup_printf("%d%s", kind, tag);
    return g_hash_table_lookup(board->by_tag, key);
}

void board_set(Board *board, Span key, Span value) {
    if (board->settings->len > MOST_SETTINGS_BYTES)
        return;
    g_autofree char *name = span_to_text(span_head(key, LONGEST_SETTING));
    g_autofree char *text = span_to_text(span_head(span_trim(value), LONGEST_SETTING));
    g_string_append_printf(board->settings, "%s%s%s\n", name, *name ? ": " : "", text);
}

void board_name(Board *board, Span name) {
    if (span_trim(name).length > 0) {
        g_free(board->name);
        board->name = span_to_text(span_head(span_trim(name), LONGEST_TAG));
    }
}

void board_note_damage(Board *board, int64_t offset) {
    board->damaged_at = board->damaged_at < 0 ? offset : board->damaged_at;
}

bool board_has_room(const Board *board, GError **error) {
    if (board->points > LIMIT_MEASUREMENTS)
        g_set_error(error, PARSE_ERROR, PARSE_ERROR_LIMIT, "more than %d logged values",
                    LIMIT_MEASUREMENTS);
    return board->points <= LIMIT_MEASUREMENTS;
}
