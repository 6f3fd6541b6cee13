#!/bin/sh
# Builds the application for this computer and runs it: sh firmware/run-host.sh BUNDLE
set -eu

firmware=$(cd "$(dirname "$0")" && pwd)
for tool in make "${CC:-cc}"; do
  command -v "${tool%% *}" >/dev/null || {
    echo "$tool is missing. Install it with: sudo apt install build-essential (macOS: xcode-select --install)" >&2
    exit 1
  }
done
program=$(make -s --no-print-directory -C "$firmware" host)

# pnpm runs scripts in the workspace's root, but a relative path means the folder that the user was in.
cd "${INIT_CWD:-.}"
[ "${1:-}" != -- ] || shift
# The shell that pnpm puts in between passes on no signal, so the device watches for its end.
[ "${npm_lifecycle_event:-}" != firmware:host ] || export TWINSEAL_PARENT_PID="$PPID"
case $program in
/*) exec "$program" "$@" ;;
*) exec "$firmware/$program" "$@" ;;
esac
