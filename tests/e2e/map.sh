#!/usr/bin/env bash
# `myriad map`, and what `serve` and `sim` make of a map, as a script outside the project would call them.
set -euo pipefail
# shellcheck source=tests/e2e/checks.sh
source "$(dirname "$0")/checks.sh"

tmx() {
  cat <<XML
<map orientation="$1" width="3" height="2" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="2"><tile id="1" class="water"/></tileset>
 <layer name="ground" width="3" height="2"><data encoding="csv">1,2,0,2147483649,1,1</data></layer>
</map>
XML
}
tmx orthogonal >"$folder/POND.TMX"
tmx hexagonal >"$folder/hex.tmx"
printf 'type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@.\r\n' >"$folder/short.map"

expect 'Layers are counted with their flags cleared' '{"name":"ground","nonempty":5,"flipped":1,"gid_sum":6}' \
  "$("$myriad" map info "$folder/POND.TMX" --json)"
expect 'A map that cannot be played is still read' '"playable":false' "$("$myriad" map info "$folder/hex.tmx" --json)"
expect 'It is refused by name' hexagonal "$(refusal "$myriad" serve --port 0 --map "$folder/hex.tmx")"
expect 'A truncated map is refused with its line' 'short.map:' "$(refusal "$myriad" map info "$folder/short.map")"
expect 'A map with no room is refused' $'no room for 2 realms on connected open ground\nexit 2' \
  "$(refusal "$myriad" sim --scenario match --ticks 1 --map "$folder/POND.TMX")"

"$myriad" map render --seed 7 --size 64 --scale 2 --out "$folder/land.png" >/dev/null
expect 'Generated land is drawn as a PNG of 128 by 128' '504e470d0a1a0a0000000d494844520000008000000080' \
  "$(od -An -tx1 -N24 "$folder/land.png" | tr -d ' \n')"
