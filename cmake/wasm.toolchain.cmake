set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
set(CMAKE_EXECUTABLE_SUFFIX_CXX .wasm)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(MYRIAD_WASM ON)

# The search path is spelled out because the default one ends in the host's /usr/include.
set(CMAKE_CXX_FLAGS_INIT "-fno-exceptions -msimd128 -nostdlibinc \
-isystem /usr/lib/llvm-19/include/wasm32-wasi/c++/v1 -idirafter /usr/include/wasm32-wasi")
# With the stack first, overflowing it traps instead of overwriting data.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-mexec-model=reactor -Wl,--stack-first,-z,stack-size=1048576,--strip-debug")
