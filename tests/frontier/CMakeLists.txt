myriad_tests(frontier CORE myriad_frontier)
