#!/bin/bash
# usage: fresh-root.sh SUITE [GOAL...]   Runs `make deps demo`, then `make deps GOAL...`, on the
# tracked files, in a minimal Debian to which only make was added. Needs root.
# REUSE=1 keeps the last run's root and its packages, and so proves only the build.
set -euo pipefail
cd "$(dirname "$0")/../.."
suite=${1:-}
[[ $suite =~ ^[a-z]+$ ]] || { echo "usage: $0 SUITE [GOAL...]" >&2; exit 2; }
[[ $EUID == 0 ]] || { echo "$0: debootstrap and chroot need root" >&2; exit 1; }
shift
# shellcheck source=/dev/null
source analyzer/install/mirror.sh
root=$PWD/build/roots/$suite

# Mounts are made in a namespace of their own, so that none outlives an interrupted run.
in_root() {
    unshare --mount --pid --fork --kill-child --mount-proc="$root/proc" chroot "$root" \
        env -i -C /src PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root \
        http_proxy="${http_proxy:-}" https_proxy="${https_proxy:-}" \
        sh -c 'mount -t devpts devpts /dev/pts && exec "$@"' sh "$@"
}

if [[ ${REUSE:-} != 1 || ! -d $root/src ]]; then
    rm -rf --one-file-system "$root"
    mkdir -p "$root"
    echo "$suite: debootstrap"
    unshare --mount debootstrap --variant=minbase --include=make "$suite" "$root" "$MIRROR" \
        > "$root.log" 2>&1 || { tail "$root.log" >&2; exit 1; }
    # The mirror's name may be known only there.
    cp /etc/hosts "$root/etc"
fi

rm -rf "$root/src"
mkdir "$root/src"
git ls-files -z | tar -c --null --ignore-failed-read -T - | tar -x -C "$root/src"

echo "$suite: make deps demo"
in_root make -j"$(nproc)" deps demo > "$root.log" 2>&1 || { tail -n 30 "$root.log" >&2; exit 1; }
for sample in samples/*/; do
    grep -qF "${sample%/}" "$root.log" || { echo "$root.log lacks $sample" >&2; exit 1; }
done
grep -q 'waits for the disk' "$root.log" || { echo "$root.log has no diagnosis" >&2; exit 1; }
grep 'warning:.*\[-W' "$root.log" || true
echo "$suite: Debian $(< "$root/etc/debian_version") built stallscan and diagnosed the samples"

[[ $# == 0 ]] || in_root make -j"$(nproc)" -O deps "$@"
