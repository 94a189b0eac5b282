# Run as a script: writes one 64-bit literal to OUTPUT that hashes the tokens of SOURCES, and so not their comments or
# their layout. No compiler takes part, so it is the same for every target and system.
include(${CMAKE_CURRENT_LIST_DIR}/package/hash_files.cmake)

# These stand for the characters that mean something in a CMake list, and for the end of a directive.
string(ASCII 1 backslash)
string(ASCII 2 semicolon)
string(ASCII 3 opening)
string(ASCII 4 closing)
string(ASCII 5 directive_end)
string(JOIN | token
  "//[^\n]*"
  "/\\*[^*]*\\*+([^/*][^*]*\\*+)*/"
  "\"[^\"${backslash}\n]*(${backslash}.[^\"${backslash}\n]*)*\""
  "'[^'${backslash}\n]*(${backslash}.[^'${backslash}\n]*)*'"
  "#[ \t]*define[ \t]+[A-Za-z0-9_]+\\(?" # A space before the bracket makes another macro.
  "[0-9][A-Za-z0-9_.']*"
  "[A-Za-z0-9_]+"
  "<=>|<<=?|>>=?|->\\*?|::|&&|\\|\\||\\+\\+|--|##|[-+*/%^&|<>=!]="
  "[^ \t\r\n]")

set(hashes)
foreach(path ${SOURCES})
  file(READ ${path} text)
  # A raw string can hold anything, so all of such a file counts.
  if(NOT text MATCHES "[^A-Za-z0-9_\"](u8|[uUL])?R\"[^ ()\"]*\\(")
    string(REGEX REPLACE "\\\\\r?\n" "" text "\n${text}\n")
    string(REPLACE "\\" "${backslash}" text "${text}")
    string(REPLACE ";" "${semicolon}" text "${text}")
    string(REPLACE "[" "${opening}" text "${text}")
    string(REPLACE "]" "${closing}" text "${text}")
    string(REGEX REPLACE "\n[ \t]*#[^\n]*" "\\0\n${directive_end}" text "${text}")
    string(REGEX MATCHALL "${token}" text "${text}")
    list(FILTER text EXCLUDE REGEX "^/[/*]")
  endif()
  string(SHA256 hash "${text}")
  string(APPEND hashes ${hash})
endforeach()
myriad_hash_text(hash "${hashes}")
file(WRITE ${OUTPUT} "${hash}\n")
