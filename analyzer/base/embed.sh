#!/bin/sh
# Writes the given files as a C table of assets, so that the binary needs nothing beside it.
# They must be given in byte order, since the table is searched by halves.
set -eu
echo '#include "analyzer/base/assets.h"'
n=0
for file in "$@"; do
    echo "static const unsigned char text${n}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    n=$((n + 1))
done
echo 'const Asset ASSETS[] = {'
n=0
for file in "$@"; do
    echo "{\"$file\", (const char *)text$n},"
    n=$((n + 1))
done
echo '{0, 0}};'
echo "const size_t ASSET_COUNT = $n;"
