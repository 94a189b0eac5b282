# What FetchContent or add_subdirectory gets: the engine is built once, under its own flags, and then found as if it
# had been installed. So no change to a game, or to a game's flags, compiles the engine again.
set(myriad_prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
message(STATUS "Building Myriad, which takes several minutes the first time")
execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/build --sdk COMMAND_ERROR_IS_FATAL ANY)
execute_process(OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND} -E env --unset=DESTDIR
  ${CMAKE_COMMAND} --install ${CMAKE_CURRENT_SOURCE_DIR}/build/release --component sdk --prefix ${myriad_prefix})
include(${myriad_prefix}/lib/cmake/myriad/myriadConfig.cmake)
