#!/bin/sh
# Debian's bubblewrap, and the toolchains that the command gate's tests run inside it.
set -eu
packages=
for pair in bwrap:bubblewrap pytest:python3-pytest cargo:cargo go:golang-go perl:perl nsenter:util-linux curl:curl; do
  command -v "${pair%:*}" >/dev/null || packages="$packages ${pair#*:}"
done
[ -n "$packages" ] || exit 0
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
