# shellcheck shell=bash disable=SC2034
# For the tests of commands: the program, a scratch folder, and two helpers.
cd "$(dirname "$0")/../.." || exit
myriad=$PWD/build/release/myriad
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

expect() {
  [[ $3 == *"$2"* ]] && return
  printf '%s\n  expected: %s\n  found:    %s\n' "$1" "$2" "$3" >&2
  exit 1
}

refusal() { "$@" 2>&1 || echo "exit $?"; }
