myriad_layer(sim CORE USES myriad_schema myriad_nav)

if(CMAKE_CROSSCOMPILING)
  # Choosing a vector path at run time needs Highway's library, which only the host has.
  target_compile_definitions(myriad_sim PRIVATE HWY_COMPILE_ONLY_STATIC)
else()
  find_library(HIGHWAY_LIBRARY hwy REQUIRED)
  target_link_libraries(myriad_sim PUBLIC ${HIGHWAY_LIBRARY})
endif()
myriad_compile_alone(query/scan.cpp game/game.cpp)
