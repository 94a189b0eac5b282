myriad_tests(playground myriad_server myriad_client myriad_frontier myriad_drift)
target_sources(playground_tests PRIVATE ../server/rig.cpp)
