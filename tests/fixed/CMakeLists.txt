myriad_tests(fixed CORE myriad_fixed)
