# shellcheck shell=bash
# Sourced: sets MIRROR to the Debian archive that this host's apt uses, exports apt's proxies, and
# offers an apt with a state of its own.

# shellcheck disable=SC2016 # $(REPO_URI) is for apt
: "${MIRROR:=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}"
: "${MIRROR:?apt knows no Debian archive: run apt-get update, or set MIRROR}"

eval "$(apt-config shell http_proxy Acquire::http::Proxy https_proxy Acquire::https::Proxy)"
export http_proxy https_proxy

# usage: enter_own_apt FOLDER deb|deb-src SUITE   Leaves the host's apt alone; then call own_apt.
enter_own_apt() {
    mkdir -p "$1/lists/partial"
    cd "$1" || return
    echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $MIRROR $3 main" >sources.list
    own_apt update
}

own_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$PWD/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD" "$@"
}
