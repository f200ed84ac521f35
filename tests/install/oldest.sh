#!/bin/bash
# Builds and tests with gcc 11, against Ubuntu 22.04's libraries or the nearest older ones.
# Needs micromamba, and Debian 12, whose libxlsxwriter and cmark are already those versions.
set -euo pipefail
cd "$(dirname "$0")/../.."
libs=$PWD/build/oldest-libs
prefix=$libs/prefix

# Ubuntu 22.04 has GLib 2.72, SQLite 3.37.2, PCRE2 10.39, libarchive 3.6.0 and xxHash 0.8.1.
from_conda=(glib=2.72.1 sqlite=3.37.1 pcre2=10.37 libarchive=3.5.2 xxhash=0.8.1)

# Debian 11 has the same jansson, 2.13.1.
add_jansson() (
    # shellcheck source=/dev/null
    source analyzer/install/mirror.sh
    enter_own_apt "$libs/apt" deb bullseye
    own_apt download libjansson4 libjansson-dev
    for package in *.deb; do dpkg-deb -x "$package" .; done
    cp usr/include/* "$prefix/include"
    cp -P usr/lib/*/libjansson.so* "$prefix/lib"
    sed "s|^prefix=.*|prefix=$prefix|; s|^libdir=.*|libdir=$prefix/lib|" \
        usr/lib/*/pkgconfig/jansson.pc > "$prefix/lib/pkgconfig/jansson.pc"
)

if ! cmp -s tests/install/oldest.sh "$libs/made-by"; then
    command -v micromamba >/dev/null || { echo "$0: micromamba is not installed" >&2; exit 1; }
    rm -rf "$libs" build/oldest
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "${from_conda[@]}"
    add_jansson
    cp tests/install/oldest.sh "$libs/made-by"
fi

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
for package in glib-2.0 sqlite3 libpcre2-8 libarchive libxxhash jansson libcmark; do
    echo "$package $(pkg-config --modversion $package)"
done
# xlsxwriter.pc gives only the number of its ABI.
dpkg-query -W -f 'libxlsxwriter ${Version}\n' libxlsxwriter-dev

# An rpath, as LD_LIBRARY_PATH would hand the old libraries to Python and git too.
make BUILD=build/oldest CC=gcc-11 CFLAGS='-O2 -Werror' LDFLAGS="-Wl,-rpath,$prefix/lib" \
    PYTEST_FLAGS='-m "not unsanitized"' test

if ldd build/oldest/stallscan | grep -E 'lib(glib|sqlite|pcre2|archive|jansson)' |
    grep -vF "$prefix"; then
    echo "$0: the tests ran with these libraries of the host's" >&2
    exit 1
fi

newest=$(objdump -T build/oldest/stallscan | grep -oP 'GLIBC_2\.\K\d+' | sort -n | tail -n 1)
echo "glibc 2.$newest is needed; Ubuntu 22.04 has 2.35"
((newest <= 35))
