/* Lists a folder in an order that does not depend on the file system. */
#pragma once

#include <glib.h>

/* The entries' names, sorted. NULL and `error` if it cannot be opened. */
GPtrArray *folder_list(const char *path, GError **error);
