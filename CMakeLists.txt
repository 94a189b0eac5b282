cmake_minimum_required(VERSION 3.25)
project(myriad VERSION 0.1.0 LANGUAGES CXX)

option(MYRIAD_CORE_ONLY "Build only the layers that need no threads, I/O or system libraries" OFF)
option(MYRIAD_TESTS "Build the tests" OFF)
option(MYRIAD_SANITIZED "Optimise only the core layers, where instrumented tests spend their time" OFF)
option(MYRIAD_BENCH "Build the benchmarks and their peers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)

add_custom_target(generated_sources) # What tools/lint needs built.
include(cmake/layers.cmake)
include(cmake/portable_headers.cmake)

# In the order of docs/architecture.md: each layer may use only those before it.
foreach(layer fixed schema terrain nav sim protocol client)
  myriad_add_directory(src/${layer})
endforeach()
if(NOT MYRIAD_CORE_ONLY)
  foreach(layer import delivery store net server cli)
    myriad_add_directory(src/${layer})
  endforeach()
endif()
myriad_add_directory(games/frontier)
myriad_add_directory(games/drift)
add_subdirectory(apps)

if(MYRIAD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MYRIAD_BENCH)
  myriad_add_directory(bench)
endif()
