#!/bin/sh
# usage: dist.sh BUILD NAME   Packs the source as BUILD/NAME.tar.gz. It needs no git.
set -eu
stage=$1/dist/$2
rm -rf "$stage"
mkdir -p "$stage"
cp -R analyzer parsers rules templates tests samples docs .ci .clang-format .clang-tidy \
    .gitattributes .gitignore Makefile README.md LICENSE "$stage"
tar -czf "$1/$2.tar.gz" -C "$1/dist" "$2"
echo "$1/$2.tar.gz"
