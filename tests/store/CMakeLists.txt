myriad_tests(store THREADED myriad_store)
