# Run as a script: writes one 64-bit literal that hashes the contents of SOURCES to OUTPUT.
include(${CMAKE_CURRENT_LIST_DIR}/package/hash_files.cmake)
myriad_hash_files(hash ${SOURCES})
file(WRITE ${OUTPUT} "${hash}\n")
