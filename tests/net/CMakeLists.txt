myriad_tests(net THREADED myriad_net)
