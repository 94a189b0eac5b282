# myriad_hash_text(VARIABLE text): a 64-bit C++ literal that changes with the text.
function(myriad_hash_text variable text)
  string(SHA256 hash "${text}")
  string(SUBSTRING ${hash} 0 16 hash)
  set(${variable} 0x${hash}ULL PARENT_SCOPE)
endfunction()

# myriad_hash_files(VARIABLE file...): one that changes with their contents.
function(myriad_hash_files variable)
  set(hashes)
  foreach(path ${ARGN})
    file(SHA256 ${path} hash)
    string(APPEND hashes ${hash})
  endforeach()
  myriad_hash_text(hash "${hashes}")
  set(${variable} ${hash} PARENT_SCOPE)
endfunction()
