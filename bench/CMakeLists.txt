find_path(RECAST_INCLUDE_DIR DetourNavMesh.h PATH_SUFFIXES recastnavigation REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(myriad-bench ${sources})
target_include_directories(myriad-bench SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
target_compile_definitions(myriad-bench PRIVATE MYRIAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(myriad-bench PRIVATE myriad_author myriad_frontier myriad_drift Recast Detour DetourCrowd)

# bench/fetch-libfixmath leaves the source here. Without it, Debian's unoptimised library is the peer.
file(GLOB libfixmath_source CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/build/peers/libfixmath/fix16.c)
myriad_compile_alone(fixed.cpp)
if(libfixmath_source)
  set_source_files_properties(fixed.cpp PROPERTIES COMPILE_DEFINITIONS MYRIAD_LIBFIXMATH_SOURCE
    COMPILE_OPTIONS -isystem${PROJECT_SOURCE_DIR}/build/peers)
else()
  target_link_libraries(myriad-bench PRIVATE libfixmath)
endif()
