# Run as a script: writes one 64-bit literal that hashes the contents of SOURCES to OUTPUT.
set(hashes)
foreach(source ${SOURCES})
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${OUTPUT} "0x${hash}ULL\n")
