# AddressSanitizer's checks compile a quarter faster as calls, and run slower. So only the core layers have them inline.
set(myriad_checks_as_calls $<$<BOOL:${MYRIAD_SANITIZED}>:--param=asan-instrumentation-with-call-threshold=0>)

function(myriad_add_directory directory)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${directory}/CMakeLists.txt)
    add_subdirectory(${directory})
  endif()
endfunction()

# myriad_layer(NAME [CORE] [USES target...]): the library myriad_NAME, from every source in this folder.
# CORE layers also compile to WebAssembly, so they are built without exceptions everywhere.
function(myriad_layer name)
  cmake_parse_arguments(layer "CORE" "" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(myriad_${name} STATIC ${sources})
  target_include_directories(myriad_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(myriad_${name} PUBLIC ${layer_USES})
  if(NOT CMAKE_CROSSCOMPILING)
    # For the client's shared library. Calls stay as direct as they are in a program.
    target_compile_options(myriad_${name} PRIVATE -fPIC -fno-semantic-interposition)
  endif()
  if(layer_CORE)
    target_compile_options(myriad_${name} PRIVATE -fno-exceptions $<$<BOOL:${MYRIAD_SANITIZED}>:-O1>)
  else()
    target_compile_options(myriad_${name} PRIVATE ${myriad_checks_as_calls})
  endif()
  if(CMAKE_CURRENT_SOURCE_DIR STREQUAL "${PROJECT_SOURCE_DIR}/src/${name}")
    add_dependencies(myriad_sdk myriad_${name})
    set_property(GLOBAL APPEND PROPERTY myriad_layers ${name})
    if(layer_CORE)
      set_property(GLOBAL APPEND PROPERTY myriad_core_layers ${name})
    endif()
    # At the folder's end, when its libraries are all named and the targets that it found are still in sight.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL myriad_note_libraries myriad_${name} LINK_LIBRARIES)")
  endif()
endfunction()

# The installed package links these files, so that a game need not look for each of the engine's dependencies again.
function(myriad_note_libraries target property)
  get_property(libraries TARGET ${target} PROPERTY ${property})
  list(FILTER libraries EXCLUDE REGEX "^myriad_|[<>]|^::@")
  foreach(library ${libraries})
    if(TARGET ${library})
      get_property(type TARGET ${library} PROPERTY TYPE)
      myriad_note_libraries(${library} INTERFACE_LINK_LIBRARIES)
      if(type STREQUAL INTERFACE_LIBRARY)
        continue()
      endif()
      get_property(library TARGET ${library} PROPERTY LOCATION)
    endif()
    set_property(GLOBAL APPEND PROPERTY myriad_system_libraries ${library})
  endforeach()
endfunction()

# myriad_tests(NAME [CORE] [THREADED] target...): the program NAME_tests, from every source in this folder.
# CORE suites need only core layers, so they also run on ARM64. THREADED ones also run under ThreadSanitizer.
function(myriad_tests name)
  cmake_parse_arguments(suite "CORE;THREADED" "" "" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE MYRIAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test bodies gain nothing from the optimiser, and it doubles their compile time.
  target_compile_options(${name}_tests PRIVATE $<$<NOT:$<BOOL:${MYRIAD_SANITIZED}>>:-O1> ${myriad_checks_as_calls})
  target_link_libraries(${name}_tests PRIVATE GTest::gtest_main ${suite_UNPARSED_ARGUMENTS})
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  add_dependencies(all_tests ${name}_tests)
  if(suite_THREADED)
    set_tests_properties(${name} PROPERTIES LABELS threaded)
    add_dependencies(threaded_tests ${name}_tests)
  endif()
endfunction()

# myriad_source_hash(TARGET folder...): writes source_hash.inc, a number that changes with the code in those folders or with the
# engine code that a client's prediction runs.
function(myriad_source_hash target)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE folders)
  list(APPEND folders ${PROJECT_SOURCE_DIR}/include/myriad)
  foreach(layer fixed schema terrain nav sim ai protocol)
    list(APPEND folders ${PROJECT_SOURCE_DIR}/src/${layer})
  endforeach()
  set(sources)
  foreach(folder ${folders})
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.h ${folder}/*.cpp)
    list(APPEND sources ${found})
  endforeach()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/source_hash.inc)
  set(script ${PROJECT_SOURCE_DIR}/cmake/source_hash.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${sources} ${script} VERBATIM COMMENT "Hashing the rules"
    COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" -DOUTPUT=${output} -P ${script})
  target_sources(${target} PRIVATE ${output})
  add_custom_target(${target}_source_hash DEPENDS ${output})
  add_dependencies(generated_sources ${target}_source_hash)
endfunction()

# Sources are compiled a dozen at a time, since most of each one's cost is the standard headers.
# myriad_compile_alone(file...) keeps out those that are slow by themselves, or that cannot share.
function(myriad_compile_alone)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# myriad_game(NAME): the library myriad_NAME, from this folder's NAME.cpp, rules, scenarios and balance.toml.
function(myriad_game name)
  myriad_layer(${name} CORE USES myriad_ai)
  target_include_directories(myriad_${name} PUBLIC ${PROJECT_SOURCE_DIR}/games PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  file(READ balance.toml balance)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS balance.toml)
  file(CONFIGURE OUTPUT balance.toml.inc CONTENT "R\"toml(@balance@)toml\"\n" @ONLY)
  myriad_source_hash(myriad_${name} .)
  myriad_compile_alone(${name}.cpp)
endfunction()
