# Makes a shared library that holds the engine and some games into libmyriad-client, which exports only myriad/client.h.
# Its number is that header's MYRIAD_ABI.
function(_myriad_shape_client_library target folder)
  file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/client.exports CONTENT "{ global: myriad_session_*; local: *; };\n")
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${CMAKE_BINARY_DIR}/client.exports,--undefined=myriad_session_open
    LINKER:--no-undefined,--as-needed)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME myriad-client SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()
