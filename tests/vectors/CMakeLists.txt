myriad_tests(vectors myriad_sim)
