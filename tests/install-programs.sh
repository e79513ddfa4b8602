#!/usr/bin/env bash
# Installs from Debian's packages those of the named programs that are missing.
set -euo pipefail

missing=()
for program in "$@"; do
    PATH=$PATH:/usr/sbin command -v "$program" >/dev/null || missing+=("$program")
done
((${#missing[@]})) || exit 0

if ! command -v apt-get >/dev/null; then
    echo "The tests need these programs. Install them, and try again: ${missing[*]}" >&2
    exit 1
fi
echo "Installing programs that the tests need: ${missing[*]}"
as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
