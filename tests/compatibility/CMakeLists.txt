myriad_tests(compatibility myriad_cluster myriad_client myriad_frontier myriad_drift)
# The test kit is compiled again here, since its layer would bring every command into the sanitized builds.
target_sources(compatibility_tests PRIVATE
  ../store/couriers.cpp ../cluster/fake_site.cpp ${PROJECT_SOURCE_DIR}/src/author/test_world.cpp)
# It must see nothing but the public headers, and is never run.
myriad_compile_alone(promised_names.cpp)
set_source_files_properties(promised_names.cpp PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
