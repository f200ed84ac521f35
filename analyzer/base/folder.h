/* Lists a folder in an order that does not depend on the file system. */
#pragma once

#include <glib.h>

/* The entries' names, sorted. NULL if it cannot be opened; errno then says why. */
GPtrArray *folder_list(const char *path, GError **error);
