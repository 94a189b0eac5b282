# shellcheck shell=bash
# Installing and building, for ./run, ./test and .ci/run. Each step is quick when it has nothing to do,
# and writes only to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=true
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 2
}

# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"

# exclusively COMMAND...: one at a time in a checkout. The lock goes with the subshell, so no server inherits it.
exclusively() (
  mkdir -p "$root/build"
  exec 9>"$root/build/.lock" </dev/null >&2
  if is_present flock && ! flock --nonblock 9; then
    flock --wait 2 9 || { say "Waiting for another build in this checkout..." && flock 9; }
  fi
  cd "$root" || exit
  "$@" 9>&-
)

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "$output"
}

# A stamp holds a summary of a step's inputs as of its last success.
stamp_matches() { [[ -f $1 && $(<"$1") == "$2" ]]; }

# configure PRESET [OPTION...]: turns options on and never off, so that callers share a directory in peace.
configure() {
  local preset=$1 directory=build/$1 option inputs arguments=()
  shift
  if [[ ${CI-} == true ]]; then set -- MYRIAD_WERROR "$@"; fi
  inputs="$root $(cat CMakePresets.json cmake/*.toolchain.cmake | cksum)"
  if [[ ! -f $directory/build.ninja ]] || ! stamp_matches "$directory/.configured" "$inputs"; then arguments=(--fresh); fi
  for option in "$@"; do
    if ((${#arguments[@]})) || ! grep -qx "$option:BOOL=ON" "$directory/CMakeCache.txt"; then arguments+=("-D$option=ON"); fi
  done
  ((${#arguments[@]})) || return 0
  rm -f "$directory/.configured"
  quietly cmake --preset "$preset" "${arguments[@]}"
  printf '%s' "$inputs" >"$directory/.configured"
}

# Passes on the compiler's complaints. Ninja's steps become one line, or nothing if there were none.
show_progress() {
  local line started='' erase=''
  while IFS= read -r line; do
    case $line in
      'ninja: Entering'* | 'ninja: no work'* | 'step '*'Re-checking globbed'* | '-- '*) ;;
      'step '*)
        [[ -n $started ]] || say "Building $1..."
        started=yes
        if [[ -t 2 ]]; then printf '\r%s' "${line%%:*}" >&2 && erase=$'\r\e[K'; fi
        ;;
      *) say "$erase$line" ;;
    esac
  done
  printf '%s' "$erase" >&2
}

# CMake names a unity file's parts by absolute paths. Relative ones let every checkout on a machine share ccache.
relocate_unity_files() {
  local file
  quietly ninja -C "build/$1" build.ninja
  { grep -rlF --include='unity_*.cxx' "\"$root/" "build/$1" || true; } | while read -r file; do
    printf '%s\n' "$(text=$(<"$file") && echo "${text//"\"$root/"/\"$(realpath --relative-to="${file%/*}" "$root")/}")" >"$file"
  done
}

# build PRESET [TARGET...]
build() {
  relocate_unity_files "$1"
  NINJA_STATUS='step %f of %t: ' ninja -j "$jobs" -C "build/$1" "${@:2}" 2>&1 | show_progress "build/$1" ||
    fail "The build in build/$1 failed."
}

build_wasm() {
  install_packages run wasm
  configure wasm
  build wasm
}

# install_node_modules DIRECTORY
install_node_modules() {
  local inputs
  install_packages node npm
  inputs=$(cat "$1"/package*.json | cksum)
  stamp_matches "$1/node_modules/.installed" "$inputs" && return
  say "Installing with npm: what $1/package-lock.json lists, into $1/node_modules"
  quietly npm --prefix "$1" ci --include=dev --no-audit --no-fund
  mkdir -p "$1/node_modules"
  printf '%s' "$inputs" >"$1/node_modules/.installed"
}

build_page() {
  local inputs view
  [[ -f web/package.json ]] || return 0
  build_wasm
  install_node_modules web
  inputs=$(
    shopt -s nullglob
    find web games/*/view build/wasm/*.wasm -name node_modules -prune -o -type f -printf '%p %s %T@\n' | sort | cksum
  )
  stamp_matches build/page/.built "$inputs" && return
  say "Building the pages..."
  rm -rf build/page
  for view in games/*/view; do
    quietly npm --prefix web run build -- --mode "$(basename "${view%/view}")"
  done
  quietly npm --prefix web run build -- --mode monitor
  quietly npm --prefix web run build -- --mode sdk
  find build/page -type f \( -name '*.js' -o -name '*.wasm' -o -name '*.css' \) -exec gzip -9 --keep --force --no-name {} +
  printf '%s' "$inputs" >build/page/.built
}

build_page_sdk() {
  local inputs
  install_node_modules web
  inputs=$(find web -name node_modules -prune -o -type f -printf '%p %s %T@\n' | sort | cksum)
  [[ -f build/sdk/myriad.js ]] && stamp_matches build/.sdk "$inputs" && return
  quietly npm --prefix web run build -- --mode sdk
  [[ -d build/page/monitor ]] || quietly npm --prefix web run build -- --mode monitor
  printf '%s' "$inputs" >build/.sdk
}

build_installable() {
  install_packages run wasm node npm
  configure release
  build release myriad myriad_sdk
  build_page
}

# For `./run new`, whose game is built against it.
install_beside_build() {
  build_installable
  install_packages test
  quietly cmake --install build/release --prefix "$root/build/installed"
}

build_client_bench() {
  install_packages browser
  install_node_modules tests/e2e
  build_page
}

build_reload_bench() {
  build_client_bench
  install_beside_build
}

# Tried once, so that a machine without Debian's sources does not wait on every run.
fetch_libfixmath() {
  [[ ! -d build/peers ]] || return 0
  mkdir -p build/peers
  say "Fetching with apt: the source of libfixmath, into build/peers"
  bench/fetch-libfixmath >/dev/null 2>&1 ||
    say "That failed, so 'bench fixed' will use Debian's unoptimised library. To see why, run bench/fetch-libfixmath."
}

build_bench() {
  install_packages run bench
  if [[ -f bench/package.json ]]; then install_node_modules bench; fi
  fetch_libfixmath
  configure release MYRIAD_BENCH
  build release myriad myriad-bench
}
