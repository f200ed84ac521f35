/* Writes the arrays as they are, to a file that has no name and so cannot be left behind. */
#include "analyzer/scan/shelf.h"

#include "parsers/base/error.h"

#include <errno.h>
#include <unistd.h>

enum {
    BUDGET_BYTES = 16 << 20, /* hundreds of ordinary runs; the source that passes it stays too */
    PIECE_BYTES = 1 << 30,   /* Linux moves no more than 2 GiB at a time */
};

struct Shelf {
    GMutex lock;
    size_t held;
    int descriptor; /* -1 until it is needed */
    int64_t end;
    GHashTable *parcels; /* by Source */
};

typedef struct {
    int64_t offset;
    guint lengths[]; /* of the source's long arrays */
} Parcel;

Shelf *shelf_new(void) {
    Shelf *shelf = g_new(Shelf, 1);
    *shelf = (Shelf){.descriptor = -1, .parcels = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_mutex_init(&shelf->lock);
    return shelf;
}

void shelf_free(Shelf *shelf) {
    if (shelf->descriptor >= 0)
        close(shelf->descriptor);
    g_hash_table_unref(shelf->parcels);
    g_mutex_clear(&shelf->lock);
    g_free(shelf);
}

/* Of GArray. */
static GPtrArray *long_arrays(const Source *source) {
    GPtrArray *arrays = g_ptr_array_new();
    g_ptr_array_add(arrays, source->transcript->bookmarks);
    g_ptr_array_add(arrays, source->transcript->kept);
    if (source->timeline) {
        g_ptr_array_add(arrays, source->timeline->steps);
        g_ptr_array_add(arrays, source->timeline->marks);
    }
    for (guint e = 0; e < source->entities->len; e++) {
        const Entity *entity = source->entities->pdata[e];
        g_ptr_array_add(arrays, entity->clocks);
        g_ptr_array_add(arrays, entity->numbers);
        for (Measure measure = entity->first; measure < entity->end; measure++) {
            if (entity->tracks[measure])
                g_ptr_array_add(arrays, entity->tracks[measure]);
        }
    }
    return arrays;
}

static size_t bytes_in(GArray *array) {
    return (size_t)array->len * g_array_get_element_size(array);
}

static bool move_all(int descriptor, const GPtrArray *arrays, int64_t offset, bool writes) {
    for (guint a = 0; a < arrays->len; a++) {
        GArray *array = arrays->pdata[a];
        for (size_t done = 0; done < bytes_in(array);) {
            size_t piece = MIN(bytes_in(array) - done, (size_t)PIECE_BYTES);
            gssize moved = writes ? pwrite(descriptor, array->data + done, piece, offset)
                                  : pread(descriptor, array->data + done, piece, offset);
            if (moved <= 0)
                return false;
            done += (size_t)moved;
            offset += moved;
        }
    }
    return true;
}

/* Where in the file so many bytes may go; -1 if they stay in memory. */
static int64_t reserve(Shelf *shelf, size_t bytes) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shelf->lock);
    g_autofree char *path = NULL;
    if (shelf->held >= BUDGET_BYTES && shelf->descriptor < 0)
        shelf->descriptor = g_file_open_tmp("stallscan-XXXXXX", &path, NULL);
    if (path)
        unlink(path);
    if (shelf->descriptor < 0) {
        shelf->held += bytes;
        return -1;
    }
    shelf->end += (int64_t)bytes;
    return shelf->end - (int64_t)bytes;
}

void shelf_put(Shelf *shelf, Source *source) {
    g_autoptr(GPtrArray) arrays = long_arrays(source);
    size_t bytes = 0;
    for (guint a = 0; a < arrays->len; a++)
        bytes += bytes_in(arrays->pdata[a]);
    int64_t offset = reserve(shelf, bytes);
    if (offset < 0 || !move_all(shelf->descriptor, arrays, offset, true))
        return; /* with a full disk, too, it stays in memory */
    Parcel *parcel = g_malloc(sizeof *parcel + arrays->len * sizeof(guint));
    parcel->offset = offset;
    for (guint a = 0; a < arrays->len; a++) {
        parcel->lengths[a] = ((GArray *)arrays->pdata[a])->len;
        g_free(g_array_steal(arrays->pdata[a], NULL));
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shelf->lock);
    g_hash_table_insert(shelf->parcels, source, parcel);
}

bool shelf_take(Shelf *shelf, Source *source, GError **error) {
    g_autofree Parcel *parcel = NULL;
    g_mutex_lock(&shelf->lock);
    g_hash_table_steal_extended(shelf->parcels, source, NULL, (gpointer *)&parcel);
    g_mutex_unlock(&shelf->lock);
    if (!parcel)
        return true;
    g_autoptr(GPtrArray) arrays = long_arrays(source);
    for (guint a = 0; a < arrays->len; a++)
        g_array_set_size(arrays->pdata[a], parcel->lengths[a]);
    if (move_all(shelf->descriptor, arrays, parcel->offset, false))
        return true;
    g_set_error(error, PARSE_ERROR, PARSE_ERROR_IO, "its temporary copy in %s: %s", g_get_tmp_dir(),
                g_strerror(errno));
    return false;
}
