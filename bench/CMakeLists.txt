find_path(RECAST_INCLUDE_DIR DetourNavMesh.h PATH_SUFFIXES recastnavigation REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(myriad-bench ${sources})
target_include_directories(myriad-bench SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
target_compile_definitions(myriad-bench PRIVATE MYRIAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(myriad-bench PRIVATE myriad_cli myriad_frontier myriad_drift Recast Detour DetourCrowd libfixmath)
