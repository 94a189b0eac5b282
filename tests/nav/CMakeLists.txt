myriad_tests(nav CORE myriad_nav)
# The tests on real maps need the importers.
if(MYRIAD_CORE_ONLY)
  set_source_files_properties(route_length_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
  target_link_libraries(nav_tests PRIVATE myriad_import)
endif()
