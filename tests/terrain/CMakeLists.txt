myriad_tests(terrain myriad_terrain)
