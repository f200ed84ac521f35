#!/bin/sh
# usage: bundle.sh BUILD NAME   Packs the binary with its libraries as BUILD/NAME.tar.gz (Linux).
set -eu
stage=$1/bundle/$2
rm -rf "$stage"
mkdir -p "$stage/bin" "$stage/lib/stallscan" "$stage/share/man/man1" "$stage/share/licenses"
cp "$1/stallscan" "$stage/bin"
cp docs/stallscan.1 "$stage/share/man/man1"
cp LICENSE "$stage/share/licenses/stallscan"

# Of a library that Debian's packages or portable.sh installed.
copy_licence() {
    record=$(grep -lsF "\"lib/$1\"" "${CONDA_LIBRARIES-.}"/conda-meta/*.json | head -n 1)
    if [ -n "$record" ]; then
        package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")
        notice=$stage/share/licenses/$(basename "$record" .json)
        mkdir -p "$notice"
        sed -n 's/^ *"license": "\(.*\)".*/\1/p' "$record" >"$notice/SPDX"
        [ ! -d "$package/info/licenses" ] || cp -R "$package/info/licenses/." "$notice"
    else
        package=$(dpkg-query -S "*/$1" 2>/dev/null | sed 's/:.*//; q')
        [ ! -f "/usr/share/doc/$package/copyright" ] ||
            cp "/usr/share/doc/$package/copyright" "$stage/share/licenses/$package"
    fi
}

# The C library belongs to the kernel's side of the machine, so it stays behind.
ldd "$1/stallscan" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread)\.so/ { print $3 }' |
    while read -r library; do
        cp -L "$library" "$stage/lib/stallscan"
        copy_licence "$(basename "$library")"
    done

# Unlike RUNPATH, an RPATH also serves the libraries' own dependencies.
# shellcheck disable=SC2016 # $ORIGIN is for the loader
patchelf --force-rpath --set-rpath '$ORIGIN/../lib/stallscan' "$stage/bin/stallscan"
tar -czf "$1/$2.tar.gz" -C "$1/bundle" "$2"
echo "$1/$2.tar.gz"
