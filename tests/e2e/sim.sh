#!/usr/bin/env bash
# `myriad sim` as a script would use it: one hash however it is run, and clear refusals.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/../..
myriad=$root/build/release/myriad
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "sim.sh: $*" >&2
  exit 1
}

# Everything but the timings.
outcome() { "$myriad" sim --json "$@" | grep -o '^{"tick":.*"hash":"[0-9a-f]*"'; }

same_every_way() {
  local expected way
  expected=$(outcome "$@" --ticks 150 --threads 1)
  for way in '--threads 2' '--threads 7' --no-skip '--partitions 2 --threads 2'; do
    # shellcheck disable=SC2086
    [[ $(outcome "$@" --ticks 150 $way) == "$expected" ]] || fail "$* differs with $way"
  done
  outcome "$@" --ticks 61 --save "$scratch/world" >/dev/null
  [[ $(outcome --load "$scratch/world" --ticks 89) == "$expected" ]] || fail "$* differs after a save and load"
  [[ $(outcome "$@" --ticks 150 --seed 2) != "$expected" ]] || fail "$* ignores the seed"
}

# refused WORDS ARGUMENT...
refused() {
  local status=0
  "$myriad" sim "${@:2}" >"$scratch/out" 2>"$scratch/err" || status=$?
  [[ $status == 2 && ! -s $scratch/out ]] || fail "${*:2} exited with $status"
  grep -qF -- "$1" "$scratch/err" || fail "${*:2} said: $(cat "$scratch/err")"
}

same_every_way --scenario battle
same_every_way --scenario march --units 3000
same_every_way --scenario settled --units 60000
real_map=$root/../shared/data/maps/BigGameHunters.map
if [[ -f $real_map ]]; then same_every_way --scenario battle --map "$real_map"; else echo "Skipped: no $real_map"; fi

refused '--scenario: found "siege", expected one of' --scenario siege
refused '--units: found "-5"' --units -5
refused '--units: found 999999999999' --scenario march --units 999999999999
refused '--seed: found' --seed 1.5
refused '--threads: found "0"' --threads 0
refused '--game' --game chess
refused "$scratch/none.map: cannot read" --map "$scratch/none.map"
refused "$scratch/no/world: cannot write" --ticks 1 --save "$scratch/no/world"
head -c 5000 "$scratch/world" >"$scratch/half"
refused "$scratch/half: the saved world is damaged" --load "$scratch/half"

balance=$root/games/frontier/balance.toml
sed 's/^range = 4500/range = 12000/' "$balance" >"$scratch/far.toml"
refused "far.toml:$(grep -n '^range = 4500' "$balance" | cut -d: -f1): units[2].range: found 12000" --balance "$scratch/far.toml"
printf '[[units]]\nname = worker\n' >"$scratch/broken.toml"
refused 'broken.toml:2: ' --balance "$scratch/broken.toml"
(printf '\xef\xbb\xbf' && sed 's/$/\r/' "$balance") >"$scratch/windows.toml"
[[ $(outcome --balance "$scratch/windows.toml") == "$(outcome)" ]] || fail "a balance saved on Windows differs"

"$myriad" sim --scenario battle --units 200 --ticks 150 --record "$scratch/replay" >/dev/null
"$myriad" trace "$scratch/replay" >"$scratch/trace"
grep -q 'sent strike to entity' "$scratch/trace" || fail "the trace has no blow: $(cat "$scratch/trace")"
tail -n 1 "$scratch/trace" | grep -q 'player [0-9]* commanded' || fail "the trace has no command: $(cat "$scratch/trace")"
read -r died_at victim < <(sed -n '1s/^tick \([0-9]*\): entity \([0-9]*\) died/\1 \2/p' "$scratch/trace")
"$myriad" sim --scenario battle --units 200 --ticks $((died_at - 2)) --save "$scratch/before" >/dev/null
"$myriad" sim --scenario battle --units 200 --ticks 1 --save "$scratch/world" >/dev/null
"$myriad" export "$scratch/unit" --load "$scratch/before" --entity "$victim" >/dev/null
"$myriad" import "$scratch/unit" --load "$scratch/world" --save "$scratch/grown" --at 40,40 >/dev/null
outcome --load "$scratch/grown" --ticks 0 | grep -q '"units":201,' || fail "an imported unit is not in the world"
echo "sim.sh passed"
