myriad_layer(frontier CORE USES myriad_sim)
target_include_directories(myriad_frontier PUBLIC ${PROJECT_SOURCE_DIR}/games PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

file(READ balance.toml balance)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS balance.toml)
file(CONFIGURE OUTPUT balance.toml.inc CONTENT "R\"toml(@balance@)toml\"\n" @ONLY)
myriad_source_hash(myriad_frontier rules scenarios)
myriad_compile_alone(frontier.cpp)
