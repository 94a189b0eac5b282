#!/usr/bin/env bash
# Plants faults for the layer check to find, and runs the installer against a stand-in for apt.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect STATUS TEXT COMMAND...
expect() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] && return
  echo "expected status $1 and '$2' from ${*:3}, but got $status: $output" >&2
  exit 1
}

# planted FILE LINE: the layer check's verdict on a sound tree with that line added.
planted() {
  rm -rf tree
  mkdir -p tree/{src/{fixed,sim},include/myriad,games/{chess,go},examples,apps,web,tests,docs} "tree/$(dirname "$1")"
  touch tree/src/fixed/point.h tree/games/{chess,go}/rules.h tree/tests/rig.h
  echo 'foreach(layer fixed sim)' >tree/CMakeLists.txt
  echo '{"name": "@myriad/web", "exports": {".": "", "./map": ""}, "dependencies": {"three": ""}}' >tree/web/package.json
  echo '## The layers' >tree/docs/architecture.md
  # shellcheck disable=SC2016
  printf '| `%s` |\n' src/{fixed,sim} include games examples apps web tests >>tree/docs/architecture.md
  echo '#include "fixed/point.h"' >tree/src/sim/world.h
  mkdir tree/include/myriad/sim
  touch tree/include/myriad/sim/entity.h
  echo '#include "myriad/sim/entity.h"' >tree/include/myriad/world.h
  echo "$2" >>"tree/$1"
  "$project/tools/check-layers" tree
}

expect 0 '' planted games/chess/a.cpp $'#include "myriad/world.h"\n#include "rules.h"\n#include <vector>'
expect 1 'src/fixed/a.h:1: reaches src/sim/world.h' planted src/fixed/a.h '#include "sim/world.h"'
expect 1 'reaches src/sim/world.h' planted src/fixed/a.h '#include "../sim/world.h"'
expect 1 'reaches include/myriad/sim/entity.h' planted src/fixed/a.h '#include <myriad/world.h>'
expect 1 'may include only public headers' planted include/myriad/sim/entity.h '#include "sim/world.h"'
expect 1 'not a layer' planted src/misc/a.h ''
expect 1 'names the game chess' planted src/sim/a.h 'auto game = "chess";'
expect 1 'a game may include only' planted games/chess/a.cpp '#include "sim/world.h"'
expect 1 'a game may include only' planted games/chess/a.cpp '#include "go/rules.h"'
expect 1 'a game may include only' planted examples/ants/a.cpp '#include "sim/world.h"'
expect 1 'no part of the product' planted apps/a.cpp '#include "rig.h"'
expect 0 '' planted games/chess/view/a.ts $'import { a } from "@myriad/web/map";\nimport "./b";\nimport "three/addons/c.js";'
expect 1 'a.ts:3: imports @myriad/web/map/grid, which is not among the exports' \
  planted games/chess/view/a.ts $'import {\n  a,\n} from "@myriad/web/map/grid";'
expect 1 'not among the exports' planted games/chess/view/a.ts 'const a = await import("@myriad/grid");'
expect 1 'outside games/chess/view' planted games/chess/view/a.ts 'export { a } from "../../../web/src/map/grid";'
expect 1 'outside games/chess/view' planted games/chess/view/a.css '@import "../../../web/src/ui/base.css";'
expect 1 'outside games/chess/view' planted games/chess/view/a.ts 'import { a } from "../../go/view/a";'
expect 1 'outside web/monitor' planted web/monitor/a.ts 'import { a } from "../src/ui/dom";'
expect 1 'outside web/src' planted web/src/a.ts 'import { a } from "../monitor/a";'
expect 1 'names the game go' planted web/monitor/a.ts 'const game = "go";'
expect 1 'does not list the folder extras' planted extras/a.cpp ''
# shellcheck disable=SC2016
expect 1 'lists bench, which does not exist' planted docs/architecture.md '| `bench` |'
expect 1 'other layers than CMakeLists.txt' planted CMakeLists.txt 'foreach(layer net)'

mkdir tools bin
cp "$project"/tools/{setup,packages}.sh tools
cat >tools/packages.txt <<'END'
run here env
run absent <no/such.h>
test unwanted no-such-program
old tool|tool-2|tool-10|tool-11 tool 2.10
END
for program in env grep sort head chmod; do ln -s "$(command -v $program)" bin; done
installing() (
  # shellcheck source=tools/setup.sh
  source tools/setup.sh
  # shellcheck disable=SC2123
  PATH=$scratch/bin
  install_packages "$@"
)
# stand_in PROGRAM SCRIPT
stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }

stand_in tool 'echo "tool v2.9.1 (built 2030)"'
expect 2 'Debian packages: absent' installing run
expect 2 'tool 2.10 or later (found 2.9.1)' installing old
stand_in sudo 'exec "$@"'
stand_in apt-get "echo \"apt-get \$*\" >>$scratch/calls"
# shellcheck disable=SC2016
stand_in apt-cache 'case $2 in tool) v=9:1.74.0 ;; tool-2) v="(none)" ;; tool-1?) v=1:10.0-3 ;; absent) v=1 ;; esac
echo "  Candidate: $v"'
expect 2 'Installing with apt: absent' installing run
expect 0 'install' grep -- '--no-remove absent$' calls
expect 2 'offers no unwanted' installing test
expect 2 'still missing: tool 2.10 or later (found 2.9.1)' installing old
stand_in apt-get "case \"\$*\" in *' tool-10') printf '#!/bin/sh\necho 10.0\n' >$scratch/bin/tool ;; esac"
expect 0 'Installing with apt: tool-10' installing old
rm bin/apt-get
expect 0 '' installing old
echo "The tools work."
