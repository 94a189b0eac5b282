# Run as a script: writes what apps/own_game.cpp is told of a game. Hashing the compiled rules covers every header
# that they include, and leaves out comments.
include(${CMAKE_CURRENT_LIST_DIR}/hash_files.cmake)
myriad_hash_files(hash ${OBJECTS})
file(READ ${BALANCE} balance HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" balance "${balance}")
file(WRITE ${OUTPUT} "extern const char* const myriad_own_name = \"${NAME}\";
extern const unsigned long long myriad_own_hash = ${hash};
extern const char* const myriad_own_balance = \"${balance}\";
")
