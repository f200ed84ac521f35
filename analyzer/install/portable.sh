#!/bin/bash
# usage: portable.sh BUILD   Builds the bundle and the wheel for glibc 2.17, with conda-forge's
# compiler and libraries. Needs micromamba, and Debian 12 for libxlsxwriter's source and for cmark.
set -euo pipefail
mkdir -p "$1"
prefix=$(cd "$1" && pwd)/libraries
sysroot=$prefix/x86_64-conda-linux-gnu/sysroot

# Debian's own build needs glibc 2.33.
add_xlsxwriter() (
    # shellcheck source=/dev/null
    source analyzer/install/mirror.sh
    enter_own_apt "$prefix/apt" deb-src bookworm
    own_apt source --download-only libxlsxwriter
    tar -xf libxlsxwriter_*.orig.tar.gz --strip-components 1
    "$prefix/bin/gcc" -std=gnu11 -w -O2 -shared -fPIC -DNOCRYPT -DUSE_NO_MD5 -Iinclude src/*.c \
        third_party/minizip/{ioapi,zip}.c third_party/tmpfileplus/tmpfileplus.c -lz \
        -Wl,-soname,libxlsxwriter.so.4 -o "$prefix/lib/libxlsxwriter.so.4"
    patchelf --remove-rpath "$prefix/lib/libxlsxwriter.so.4"
    ln -sf libxlsxwriter.so.4 "$prefix/lib/libxlsxwriter.so"
    cp -R include/* "$prefix/include"
)

if ! cmp -s "$0" "$prefix/made-by"; then
    rm -rf "$prefix"
    CONDA_OVERRIDE_GLIBC=2.17 micromamba create -qy -p "$prefix" --override-channels -c conda-forge \
        gcc sysroot_linux-64=2.17 glib pcre2 sqlite jansson 'libarchive=*=lgpl*' xxhash zlib
    add_xlsxwriter
    cp /usr/include/cmark*.h "$prefix/include"
    cp -P /usr/lib/x86_64-linux-gnu/libcmark.so* "$prefix/lib"
    cp "$0" "$prefix/made-by"
fi

# Without -fPIC, the program crashes on GLib's data under glibc 2.17's loader.
CONDA_LIBRARIES=$prefix make BUILD="$1" CC="$prefix/bin/gcc" CFLAGS='-O2 -fPIC' \
    INCLUDES="-I. $(printf -- "-isystem $prefix/%s " include include/glib-2.0 lib/glib-2.0/include)" \
    LIBS="-lglib-2.0 -lpcre2-8 -lsqlite3 -lxlsxwriter -lcmark -ljansson -larchive -lm -pthread" wheel

# The proof: it diagnoses a sample with glibc 2.17's own loader and libraries.
"$sysroot/lib64/ld-linux-x86-64.so.2" --library-path "$sysroot/lib64" \
    "$1"/bundle/*/bin/stallscan --brief samples/jitter-6-workers -o "$1/sample.xlsx" -o -
