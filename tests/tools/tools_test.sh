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
  echo '## The layers' >tree/docs/architecture.md
  # shellcheck disable=SC2016
  printf '| `%s` |\n' src/{fixed,sim} include games examples apps web tests >>tree/docs/architecture.md
  echo '#include "fixed/point.h"' >tree/src/sim/world.h
  echo '#include "sim/world.h"' >tree/include/myriad/world.h
  echo "$2" >>"tree/$1"
  "$project/tools/check-layers" tree
}

expect 0 '' planted games/chess/a.cpp $'#include "myriad/world.h"\n#include "rules.h"\n#include <vector>'
expect 1 'src/fixed/a.h:1: reaches src/sim/world.h' planted src/fixed/a.h '#include "sim/world.h"'
expect 1 'reaches src/sim/world.h' planted src/fixed/a.h '#include "../sim/world.h"'
expect 1 'reaches src/sim/world.h' planted src/fixed/a.h '#include <myriad/world.h>'
expect 1 'not a layer' planted src/misc/a.h ''
expect 1 'names the game chess' planted src/sim/a.h 'auto game = "chess";'
expect 1 'a game may include only' planted games/chess/a.cpp '#include "sim/world.h"'
expect 1 'a game may include only' planted games/chess/a.cpp '#include "go/rules.h"'
expect 1 'a game may include only' planted examples/ants/a.cpp '#include "sim/world.h"'
expect 1 'no part of the product' planted apps/a.cpp '#include "rig.h"'
expect 0 '' planted games/chess/view/a.ts $'import { a } from "@myriad/grid";\nimport { b } from "./b";'
expect 1 'neither its own' planted games/chess/view/a.ts 'import { a } from "../../go/view/a";'
expect 1 'neither its own' planted web/src/a.ts 'import { a } from "../monitor/a";'
expect 1 'names the game go' planted web/monitor/a.ts 'const game = "go";'
expect 1 'does not list the folder extras' planted extras/a.cpp ''
# shellcheck disable=SC2016
expect 1 'lists bench, which does not exist' planted docs/architecture.md '| `bench` |'
expect 1 'other layers than CMakeLists.txt' planted CMakeLists.txt 'foreach(layer net)'

mkdir tools bin
cp "$project/tools/setup.sh" tools
printf '%s\n' 'run here env' 'run absent <no/such.h>' 'test unwanted no-such-program' >tools/packages.txt
ln -s "$(command -v env)" bin/env
installing() (
  # shellcheck source=tools/setup.sh
  source tools/setup.sh
  # shellcheck disable=SC2123
  PATH=$scratch/bin
  install_packages "$@"
)

expect 2 'Debian packages: absent' installing run
# shellcheck disable=SC2016
printf '#!/bin/sh\necho "apt-get $*" >>%s/calls\n' "$scratch" >bin/apt-get
printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
chmod +x bin/apt-get bin/sudo
expect 0 'Installing with apt: absent' installing run
expect 0 'install' grep -- '--no-remove absent$' calls
echo "The tools work."
