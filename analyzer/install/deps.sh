#!/bin/sh
# usage: deps.sh GROUP...   Installs what is missing of each group of packages.
set -eu

apt_packages() {
    case $1 in
    # xlsxwriter.pc needs zlib, and on Debian 13 minizip, but its package depends on neither.
    build) echo make gcc libc6-dev pkg-config libpcre2-dev libsqlite3-dev libxlsxwriter-dev \
        libcmark-dev libglib2.0-dev libjansson-dev libarchive-dev libxxhash-dev zlib1g-dev \
        libminizip-dev ;;
    test) echo libcmocka-dev python3-pytest python3-openpyxl cmark-gfm parallel zstd git \
        patchelf ripgrep python3-venv zsh ;;
    lint)
        echo clang clang-format clang-tidy python3-flake8 shellcheck
        # Ubuntu 22.04 has no such package: there the sanitizers' runtime comes with clang.
        grep -qs 'CODENAME=jammy' /etc/os-release || echo libclang-rt-dev
        ;;
    fresh-roots) echo debootstrap debian-archive-keyring git ;;
    oldest) echo gcc-11 debian-archive-keyring ;;
    esac
}

if ! command -v apt-get >/dev/null; then
    cat <<'END'
This is not Debian or Ubuntu. Install these yourself, then run make:
  dnf install gcc pkgconf pcre2-devel sqlite-devel libxlsxwriter-devel cmark-devel glib2-devel \
      jansson-devel libarchive-devel xxhash-devel
  brew install pkgconf pcre2 sqlite libxlsxwriter cmark glib jansson libarchive xxhash
For the tests, also: cmocka (libcmocka-devel), pytest, openpyxl, cmark-gfm, parallel, zstd, git,
patchelf, ripgrep and zsh.
END
    exit 0
fi

missing=
for group in "$@"; do
    for package in $(apt_packages "$group"); do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
done
[ -n "$missing" ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing:$missing"
as_root apt-get update -qq
# shellcheck disable=SC2086 # the list is meant to be split
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
