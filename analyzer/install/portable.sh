#!/bin/sh
# usage: portable.sh BUILD   Builds the bundle and the wheel for glibc 2.17, with conda-forge's
# compiler and libraries. It needs micromamba.
set -eu
mkdir -p "$1"
prefix=$(cd "$1" && pwd)/libraries
[ -d "$prefix" ] || CONDA_OVERRIDE_GLIBC=2.17 micromamba create -qy -p "$prefix" \
    --override-channels -c conda-forge gcc 'sysroot_linux-64=2.17' glib pcre2 sqlite \
    libxlsxwriter cmark jansson libarchive xxhash zlib expat
CONDA_LIBRARIES=$prefix PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig \
    make BUILD="$1" CC="$prefix/bin/gcc" CFLAGS=-O2 LDFLAGS="-Wl,-rpath,$prefix/lib" wheel
