#!/bin/sh
# Builds an application for this computer and runs it: sh firmware/run-host.sh BUNDLE [--app SOURCE]...
set -eu

fail() {
  echo "$1" >&2
  exit 1
}

need() {
  command -v "${1%% *}" >/dev/null ||
    fail "$1 is missing. Install it with: sudo apt install build-essential (macOS: xcode-select --install)"
}

# Makes a goal, and prints the full path of what it built.
build() {
  built=$(make -s --no-print-directory -C "$firmware" "$1") || exit 1
  case $built in
  /*) echo "$built" ;;
  *) echo "$firmware/$built" ;;
  esac
}

# Notes the sources that one --app names, and the folders of their headers. Lists hold one item a line.
add_app() {
  case $1 in
  /*) path=$1 ;;
  *) path=$PWD/$1 ;;
  esac
  [ -e "$path" ] || fail "Cannot find the application $1."
  if [ -f "$path/platformio.ini" ]; then
    includes="$includes-I$path/include$newline"
    path=$path/src
  fi
  found=$(find -H "$path" -type f \( -name '*.c' -o -name '*.cpp' \) | sort)
  [ -n "$found" ] || fail "$1 is not a .c or .cpp file, and holds none."
  [ ! -d "$path" ] || includes="$includes-I$path$newline"
  sources="$sources$found$newline"
}

build_app() {
  library=$(build library)
  libraries=$(make -s --no-print-directory -C "$firmware" libraries)
  objects=$(mktemp -d "$library.XXXXXX")
  trap 'rm -rf "$objects"' EXIT
  linker=${CC:-cc}
  index=0
  set -f
  IFS=$newline
  # shellcheck disable=SC2086
  set -- $includes "-I$firmware/lib/twinseal/include" "-I$firmware/app" -include "$firmware/posix/sketch.h"
  for source in $sources; do
    unset IFS
    compiler=${CC:-cc}
    case $source in *.cpp) compiler=${CXX:-c++} linker=${CXX:-c++} ;; esac
    need "$compiler"
    index=$((index + 1))
    $compiler -Wall ${CFLAGS:--O1 -g} "$@" -c "$source" -o "$objects/$index.o" ||
      fail "$source does not compile here. Keep what only a board has, such as Arduino.h, under #ifdef ARDUINO."
  done
  set +f
  $linker ${CFLAGS:-} "$objects"/*.o "$library" $libraries -o "$objects/app" ||
    fail "The application does not link. It needs setup() and loop(), and an --app for each of its sources."
  program=${library%/*}/app-$(echo "$sources" | cksum | cut -d ' ' -f 1)
  mv "$objects/app" "$program"
  rm -rf "$objects"
}

firmware=$(cd "$(dirname "$0")" && pwd)
newline='
'
need make
need "${CC:-cc}"

# pnpm runs scripts in the workspace's root, but a relative path means the folder that the user was in.
cd "${INIT_CWD:-.}"
[ "${1:-}" != -- ] || shift

# Takes each --app out of the arguments, and passes the others on in their order.
sources='' includes=''
left=$#
while [ "$left" -gt 0 ]; do
  case $1 in
  --app=*) add_app "${1#--app=}" ;;
  --app)
    [ "$left" -gt 1 ] || fail '--app needs a source file or a folder.'
    shift
    left=$((left - 1))
    add_app "$1"
    ;;
  *) set -- "$@" "$1" ;;
  esac
  shift
  left=$((left - 1))
done

if [ -n "$sources" ]; then build_app; else program=$(build host); fi
# The shell that pnpm puts in between passes on no signal, so the device watches for its end.
[ "${npm_lifecycle_event:-}" != firmware:host ] || export TWINSEAL_PARENT_PID="$PPID"
exec "$program" "$@"
