if(NOT MYRIAD_CORE_ONLY)
  add_executable(myriad main.cpp)
  target_link_libraries(myriad PRIVATE myriad_cli myriad_frontier myriad_drift)
endif()

if(MYRIAD_WASM)
  foreach(module client sim)
    add_executable(myriad-${module} ${module}_wasm.cpp)
    target_link_libraries(myriad-${module} PRIVATE myriad_${module} myriad_frontier myriad_drift)
    target_link_options(myriad-${module} PRIVATE -Wl,--strip-all,--export=malloc,--export=free)
  endforeach()
  configure_file(run_sim.mjs ${PROJECT_BINARY_DIR} COPYONLY)
endif()

# So that the linter is given these files themselves, and not a unity file that includes them.
myriad_compile_alone(client_wasm.cpp sim_wasm.cpp)
