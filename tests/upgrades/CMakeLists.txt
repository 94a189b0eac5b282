# A program for tests/e2e/upgrades.test.mjs.
add_executable(vaults vaults.cpp)
target_link_libraries(vaults PRIVATE myriad_cli)
target_compile_options(vaults PRIVATE -O1)
