#!/usr/bin/env bash
# Real debuggers, with the scripts in tools/debuggers, print each fixed-point type as a decimal.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/../..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The values are read from the file, so the debugger needs no permission to trace a process.
g++ -std=c++20 -g -I "$root/include" -x c++ -o "$scratch/sample" - <<'END'
#include "myriad/vectors.h"
using namespace myriad;
struct Sample {
  Fixed tenth = Fixed::ratio(1, 10);
  Fixed least = {-1};
  Wide wide = {-(int64_t{5} << 31)};
  Angle angle = {3U << 30};
  Point at = {384, -64};
  Vec2 flat = {Fixed::from_int(3), Fixed::ratio(-1, 2)};
  Vec3 deep = {{}, {}, Fixed::lowest()};
} sample;
int main() {}
END

# shows NAME COMMAND...
shows() {
  if ! command -v "$2" >/dev/null; then
    echo "Skipped: $1 is not installed"
    return
  fi
  local output expected
  output=$("${@:2}" 2>&1) || true
  for expected in 'tenth = 0.1' 'least = -0.00002' 'wide = -2.5' 'angle = 270.0 degrees' 'at = (1.5, -0.25) tiles' \
    'flat = (3.0, -0.5)' 'deep = (0.0, 0.0, -32768.0)'; do
    [[ $output == *"$expected"[$',})\n']* ]] && continue
    echo "debuggers.sh: $1 did not show '$expected', but: $output" >&2
    exit 1
  done
  echo "debuggers.sh: $1 passed"
}

shows GDB gdb -nx -batch -ex "source $root/tools/debuggers/myriad_gdb.py" -ex 'print sample' "$scratch/sample"
shows LLDB "$(command -v lldb || echo lldb-19)" --no-lldbinit --batch \
  -o "command script import $root/tools/debuggers/myriad_lldb.py" -o 'target variable sample' "$scratch/sample"
