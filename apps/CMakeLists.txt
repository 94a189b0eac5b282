if(NOT MYRIAD_CORE_ONLY)
  add_executable(myriad main.cpp)
  target_link_libraries(myriad PRIVATE myriad_cli myriad_frontier)
endif()
