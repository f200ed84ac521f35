# shellcheck shell=bash
# Sourced: sets MIRROR to the Debian archive that this host's apt uses, and exports apt's proxies.

# shellcheck disable=SC2016 # $(REPO_URI) is for apt
: "${MIRROR:=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}"
: "${MIRROR:?apt knows no Debian archive: run apt-get update, or set MIRROR}"

eval "$(apt-config shell http_proxy Acquire::http::Proxy https_proxy Acquire::https::Proxy)"
export http_proxy https_proxy
