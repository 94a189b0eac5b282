#!/usr/bin/env bash
# The hash of the rules follows their code, and neither their comments nor their layout.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

hash_of() {
  printf '%b' "$1" >"$scratch/rules.cpp"
  cmake "-DSOURCES=$scratch/rules.cpp" "-DOUTPUT=$scratch/hash" -P "$project/cmake/source_hash.cmake"
  cat "$scratch/hash"
}

# expect same|other TEXT TEXT
expect() {
  local found=other
  if [[ $(hash_of "$2") == "$(hash_of "$3")" ]]; then found=same; fi
  [[ $found == "$1" ]] && return
  echo "expected the $1 hash for '$2' and '$3'" >&2
  exit 1
}

expect same 'int a[2] = {1, 2};\n' '// It'"'"'s "new"; [é\nint a[2]={\r\n\t1, /* one\n * # */ 2\r\n};  // ]'
expect same '#include <map>\nint a;' '#include <map>  // Why.\n\n\nint a;'
expect same '#define A 1 + 2\n' '#define A 1 \\\n  + 2\n'
expect same "int a = 1'000; char b = '\"';" "int a = 1'000; /* ' */ char b = '\"'; // \""
expect other 'int a = 1;' 'int a = 2;'
expect other 'f("a b");' 'f("a  b");'
expect other 'f("http://a");' 'f("http://b");'
expect other 'f("\\"", "/* a */");' 'f("\\"", "/* b */");'
expect other 'a + ++b;' 'a++ + b;'
expect other 'unsigned int;' 'unsignedint;'
expect other '#define A(b)\n' '#define A (b)\n'
expect other '#define A 1\n+ 2\n' '#define A 1 + 2\n'
expect other 'f(R"(" // a)");' 'f(R"(" // b)");'
expect other '/* a */ b; /* c */' '/* a */ d; /* c */'
