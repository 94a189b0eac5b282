myriad_tests(sim CORE myriad_sim)
