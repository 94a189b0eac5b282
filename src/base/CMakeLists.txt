find_package(fmt REQUIRED GLOBAL)
find_package(ICU 70 REQUIRED GLOBAL COMPONENTS i18n uc)
find_package(spdlog REQUIRED GLOBAL)
myriad_layer(base USES myriad_schema fmt::fmt spdlog::spdlog ICU::uc)
# The first two apart, so that the client library needs neither ICU nor spdlog.
myriad_compile_alone(encoding.cpp logging.cpp toml_file.cpp)
