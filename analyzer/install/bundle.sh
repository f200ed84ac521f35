#!/bin/sh
# usage: bundle.sh BUILD NAME   Packs the binary with its libraries as BUILD/NAME.tar.gz (Linux).
set -eu
stage=$1/bundle/$2
rm -rf "$stage"
mkdir -p "$stage/bin" "$stage/lib" "$stage/share/man/man1" "$stage/share/licenses"
cp "$1/stallscan" "$stage/bin"
cp docs/stallscan.1 "$stage/share/man/man1"
cp LICENSE "$stage/share/licenses/stallscan"

# The C library belongs to the kernel's side of the machine, so it stays behind.
ldd "$1/stallscan" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread)\.so/ { print $3 }' |
    while read -r library; do
        cp -L "$library" "$stage/lib"
        package=$(dpkg-query -S "*/$(basename "$library")" 2>/dev/null | sed 's/:.*//; q')
        [ ! -f "/usr/share/doc/$package/copyright" ] ||
            cp "/usr/share/doc/$package/copyright" "$stage/share/licenses/$package"
    done

# Unlike RUNPATH, an RPATH also serves the libraries' own dependencies.
# shellcheck disable=SC2016 # $ORIGIN is for the loader
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$stage/bin/stallscan"
tar -czf "$1/$2.tar.gz" -C "$1/bundle" "$2"
echo "$1/$2.tar.gz"
