# myriad_add_game(NAME SOURCES file... BALANCE file PAGE folder [MAP file] [TESTS file...] [UNITY file...] [BASE_PAGE game | VIEW folder])
# Makes bin/NAME, page/NAME and wasm/ in the build folder. docs/authors/packages.md describes each argument.
function(myriad_add_game name)
  cmake_parse_arguments(game "" "BALANCE;PAGE;MAP;BASE_PAGE;VIEW" "SOURCES;UNITY;TESTS" ${ARGN})
  if(game_UNPARSED_ARGUMENTS OR NOT game_SOURCES OR NOT game_BALANCE OR NOT game_PAGE)
    message(FATAL_ERROR "myriad_add_game needs a name, SOURCES, BALANCE and PAGE; found: ${ARGV}")
  elseif(NOT name MATCHES "^[a-z][a-z0-9_-]*$")
    message(FATAL_ERROR "myriad_add_game: \"${name}\" must start with a small letter, and hold only those, digits, _ and -")
  elseif("${CMAKE_CURRENT_SOURCE_DIR}${CMAKE_BINARY_DIR}" MATCHES "[][*?,]")
    message(FATAL_ERROR "CMake cannot build a game whose path holds [ ] * ? or a comma: ${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  get_property(home GLOBAL PROPERTY myriad_home)
  set(scripts ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(out ${CMAKE_BINARY_DIR})
  cmake_path(ABSOLUTE_PATH game_BALANCE)
  cmake_path(ABSOLUTE_PATH game_PAGE)
  file(CONFIGURE OUTPUT ${out}/game.txt CONTENT "${name}\n${game_BALANCE}\n")
  find_program(MYRIAD_CCACHE ccache)
  set(launcher ${scripts}/explain)
  if(MYRIAD_CCACHE)
    list(APPEND launcher ${MYRIAD_CCACHE})
  endif()

  set(sources)
  foreach(source ${game_SOURCES})
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND sources ${source})
  endforeach()
  if(game_UNITY)
    _myriad_batch_sources()
  endif()
  _myriad_add_modules()
  _myriad_add_program()
  _myriad_add_client_library()
  _myriad_add_page()
  _myriad_link_map()
  _myriad_add_bundle()
endfunction()

# These parts read myriad_add_game's variables.

# As many to a batch as in the engine's own build, so that a copy of a built-in game compiles whenever that game does.
function(_myriad_batch_sources)
  set(files)
  foreach(file ${game_UNITY})
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND files ${file})
  endforeach()
  set(batches)
  list(LENGTH files count)
  math(EXPR last "${count} - 1")
  foreach(first RANGE 0 ${last} 12)
    list(SUBLIST files ${first} 12 batch)
    list(TRANSFORM batch REPLACE "(.+)" "#include \"\\1\"\n")
    list(JOIN batch "" batch)
    file(CONFIGURE OUTPUT ${out}/batches/${first}.cpp CONTENT "@batch@" @ONLY)
    list(APPEND batches ${out}/batches/${first}.cpp)
  endforeach()
  set(sources ${sources} ${batches} PARENT_SCOPE)
endfunction()

# A project has one C++ compiler, so the second is driven by hand. It takes the rules' includes and definitions.
function(_myriad_add_modules)
  include(${scripts}/wasm.toolchain.cmake)
  find_program(MYRIAD_WASM_COMPILER ${CMAKE_CXX_COMPILER} REQUIRED)
  separate_arguments(compile UNIX_COMMAND "${CMAKE_CXX_FLAGS_INIT} -std=c++20 -O2 -w -c")
  separate_arguments(link UNIX_COMMAND "${CMAKE_EXE_LINKER_FLAGS_INIT} -Wl,--strip-all,--export=malloc,--export=free")
  set(clang ${MYRIAD_WASM_COMPILER} --target=${CMAKE_CXX_COMPILER_TARGET})
  set(includes "$<TARGET_PROPERTY:${name}_rules,INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${name}_rules,COMPILE_DEFINITIONS>")
  configure_file(${home}/sdk/run_sim.mjs ${out}/wasm/run_sim.mjs COPYONLY)

  set(objects)
  foreach(source ${sources})
    file(RELATIVE_PATH shown ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    list(LENGTH objects nth)
    set(object ${out}/wasm/${nth}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d COMMENT "Compiling ${shown} for the page"
      COMMAND ${launcher} ${clang} ${compile} "-I$<JOIN:${includes},;-I>"
        "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>" -MD -MF ${object}.d ${source} -o ${object}
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND objects ${object})
  endforeach()

  add_custom_command(OUTPUT ${out}/identity.cpp DEPENDS ${objects} ${game_BALANCE} VERBATIM COMMENT "Hashing the rules"
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DOBJECTS=${objects}" -DBALANCE=${game_BALANCE}
      -DOUTPUT=${out}/identity.cpp -P ${scripts}/identity.cmake)
  # Under other generators than Ninja, two targets that list one generated file would each make it.
  add_custom_target(${name}_identity DEPENDS ${out}/identity.cpp)
  add_custom_command(OUTPUT ${out}/wasm/identity.o DEPENDS ${out}/identity.cpp ${name}_identity VERBATIM
    COMMAND ${clang} ${compile} ${out}/identity.cpp -o ${out}/wasm/identity.o)

  get_property(archives GLOBAL PROPERTY myriad_core_layers)
  list(APPEND archives own_game)
  list(TRANSFORM archives REPLACE "(.+)" "${home}/sdk/wasm/libmyriad_\\1.a")
  foreach(module client sim)
    # Nothing refers to what a module exports, so those archives are taken whole.
    set(whole ${home}/sdk/wasm/libmyriad_own_${module}.a)
    if(module STREQUAL client)
      list(APPEND whole ${home}/sdk/wasm/libmyriad_client.a)
    endif()
    set(inputs ${objects} ${out}/wasm/identity.o ${archives})
    add_custom_command(OUTPUT ${out}/wasm/myriad-${module}.wasm DEPENDS ${inputs} ${whole} VERBATIM
      COMMAND ${clang} ${link} -Wl,--whole-archive ${whole} -Wl,--no-whole-archive ${inputs}
        -o ${out}/wasm/myriad-${module}.wasm)
  endforeach()
endfunction()

function(_myriad_add_program)
  # An archive, so that a test may include a source file in place of its object.
  add_library(${name}_rules STATIC ${sources})
  target_include_directories(${name}_rules PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name}_rules PUBLIC myriad::rules)
  target_compile_options(${name}_rules PRIVATE -fno-exceptions -Wall -Wextra -Wno-missing-field-initializers $<$<CONFIG:>:-O2>)
  set_target_properties(${name}_rules PROPERTIES CXX_COMPILER_LAUNCHER "${launcher}" CXX_EXTENSIONS OFF)

  set(libraries ${home}/sdk/native/libmyriad_own_game.a ${name}_rules myriad::engine)
  add_executable(${name}_program ${out}/identity.cpp)
  add_dependencies(${name}_program ${name}_identity)
  target_link_libraries(${name}_program PRIVATE ${home}/sdk/native/libmyriad_own_main.a ${libraries})
  # The older kind of run path also serves the libraries that a bundle's libraries need.
  target_link_options(${name}_program PRIVATE -Wl,--disable-new-dtags)
  set_target_properties(${name}_program PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${out}/bin
    INSTALL_RPATH "$ORIGIN/../lib")

  if(game_TESTS)
    find_package(GTest REQUIRED)
    add_executable(${name}_tests EXCLUDE_FROM_ALL ${game_TESTS} ${out}/identity.cpp)
    add_dependencies(${name}_tests ${name}_identity)
    target_link_libraries(${name}_tests PRIVATE GTest::gtest_main ${libraries})
    set_target_properties(${name}_tests PROPERTIES CXX_COMPILER_LAUNCHER "${launcher}" RUNTIME_OUTPUT_DIRECTORY ${out}/bin)
  endif()
endfunction()

function(_myriad_add_client_library)
  include(${scripts}/client_library.cmake)
  set_target_properties(${name}_rules PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${name}_rules PRIVATE -fno-semantic-interposition)
  add_library(${name}_client SHARED EXCLUDE_FROM_ALL ${out}/identity.cpp)
  add_dependencies(${name}_client ${name}_identity)
  target_link_libraries(${name}_client PRIVATE ${home}/sdk/native/libmyriad_own_library.a
    ${home}/sdk/native/libmyriad_own_game.a ${name}_rules myriad::engine)
  _myriad_shape_client_library(${name}_client ${out}/lib)
endfunction()

function(_myriad_add_page)
  set(base ${home}/sdk/myriad.js)
  set(base_stamp ${base})
  if(game_BASE_PAGE)
    set(base ${home}/page/${game_BASE_PAGE}/)
    set(base_stamp ${base}index.html)
    if(NOT EXISTS ${base_stamp})
      message(FATAL_ERROR "BASE_PAGE: there is no ${base_stamp}; install Myriad's games, or build the page with VIEW")
    endif()
  elseif(game_VIEW)
    cmake_path(ABSOLUTE_PATH game_VIEW)
    set(base ${out}/view/)
    set(base_stamp ${base}index.html)
    file(COPY ${home}/sdk/web DESTINATION ${out})
    file(GLOB_RECURSE view_files CONFIGURE_DEPENDS ${game_VIEW}/*)
    add_custom_command(OUTPUT ${out}/web/node_modules/.package-lock.json DEPENDS ${out}/web/package-lock.json VERBATIM
      COMMAND npm --prefix ${out}/web ci --include=dev --no-audit --no-fund)
    add_custom_command(OUTPUT ${base_stamp} DEPENDS ${view_files} ${out}/web/node_modules/.package-lock.json VERBATIM
      COMMAND ${CMAKE_COMMAND} -E env MYRIAD_VIEW=${game_VIEW} MYRIAD_OUT=${base} npm --prefix ${out}/web run build)
  endif()
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${game_PAGE}/*)
  # So that taking a file away counts as a change.
  file(CONFIGURE OUTPUT ${out}/page.list CONTENT "@files@" @ONLY)
  add_custom_command(OUTPUT ${out}/page.stamp VERBATIM COMMENT "Gathering the page"
    DEPENDS ${files} ${out}/page.list ${base_stamp} ${out}/wasm/myriad-client.wasm
    COMMAND ${CMAKE_COMMAND} "-DPARTS=${base};${game_PAGE}/;${out}/wasm/myriad-client.wasm"
      -DOUTPUT=${out}/page/${name} -P ${scripts}/gather_page.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${out}/page.stamp)
  add_custom_target(${name}_page ALL DEPENDS ${out}/page.stamp ${out}/wasm/myriad-sim.wasm)
  if(EXISTS ${home}/sdk/monitor)
    file(COPY ${home}/sdk/monitor DESTINATION ${out}/page)
  endif()
endfunction()

function(_myriad_link_map)
  file(REMOVE ${out}/map/${name})
  if(game_MAP)
    cmake_path(ABSOLUTE_PATH game_MAP)
    if(NOT EXISTS ${game_MAP})
      message(FATAL_ERROR "MAP: there is no ${game_MAP}")
    endif()
    file(MAKE_DIRECTORY ${out}/map)
    file(CREATE_LINK ${game_MAP} ${out}/map/${name} SYMBOLIC)
  endif()
endfunction()

function(_myriad_add_bundle)
  configure_file(${scripts}/game.service.in ${out}/bundle/${name}.service @ONLY)
  # Under another name, so that unpacking a new bundle leaves the operator's own alone.
  configure_file(${scripts}/server.toml.in ${out}/bundle/server.example.toml @ONLY)
  install(TARGETS ${name}_program DESTINATION bin COMPONENT bundle)
  install(DIRECTORY ${out}/page ${out}/bundle/ DESTINATION . COMPONENT bundle)
  install(FILES ${game_BALANCE} DESTINATION . RENAME balance.toml COMPONENT bundle)
  install(CODE "set(program [[${out}/bin/${name}]])" SCRIPT ${scripts}/bundle.cmake COMPONENT bundle)
endfunction()
