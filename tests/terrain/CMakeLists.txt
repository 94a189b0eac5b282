myriad_tests(terrain CORE myriad_terrain)
