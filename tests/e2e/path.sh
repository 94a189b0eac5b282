#!/usr/bin/env bash
# `myriad path` and `myriad bench`, as a script outside the project would call them.
set -euo pipefail
# shellcheck source=tests/e2e/checks.sh
source "$(dirname "$0")/checks.sh"

printf '%s\n' 'type octile' 'height 3' 'width 5' map '...@.' '.@.@.' '...@.' >"$folder/yard.map"
{
  echo 'version 1'
  printf '0\tyard.map\t5\t3\t%s\t%s\t%s\t%s\t%s\n' 0 0 2 0 2 0 1 2 0 3 0 0 4 0 0 0 0 1 1 0 2 2 2 2 0
} >"$folder/yard.map.scen"
path=("$myriad" path --map "$folder/yard.map" --scen "$folder/yard.map.scen")

expect 'A straight route, a bent one, a walled goal, a blocked goal and no distance' \
  '{"paths":[[[0.5,0.5],[2.5,0.5]],[[0.5,1.5],[0.9921875,0.9921875],[2.5,0.5]],null,null,[[2.5,2.5],[2.5,2.5]]]' \
  "$("${path[@]}" --json)"
expect 'The report counts its routes' '3 of 5 routes found' "$("${path[@]}")"
expect 'A missing file is named' absent.scen "$(refusal "$myriad" path --map "$folder/yard.map" --scen "$folder/absent.scen")"

cp "$myriad" "$folder/myriad"
expect 'Benchmarks that are not built are refused' $'-DMYRIAD_BENCH=ON\nexit 2' "$(refusal "$folder/myriad" bench path)"
