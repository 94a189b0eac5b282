myriad_tests(base myriad_base)
