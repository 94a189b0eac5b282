find_package(fmt REQUIRED GLOBAL)
find_package(spdlog REQUIRED GLOBAL)
myriad_layer(base USES myriad_schema fmt::fmt spdlog::spdlog)
myriad_compile_alone(toml_file.cpp)
