# Run as a script: OUTPUT becomes the PARTS, later ones over earlier ones.
file(REMOVE_RECURSE ${OUTPUT})
file(MAKE_DIRECTORY ${OUTPUT})
foreach(part ${PARTS})
  # Not file(COPY), which passes over a file whose time is within a second of the one that it would replace.
  if(IS_DIRECTORY ${part})
    set(verb copy_directory)
  else()
    set(verb copy)
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -E ${verb} ${part} ${OUTPUT} COMMAND_ERROR_IS_FATAL ANY)
  # The server prefers a compressed twin, which would hide a replacement.
  file(GLOB_RECURSE twins ${OUTPUT}/*.js.gz ${OUTPUT}/*.css.gz ${OUTPUT}/*.wasm.gz)
  if(twins)
    file(REMOVE ${twins})
  endif()
endforeach()
