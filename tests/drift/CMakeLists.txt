myriad_tests(drift CORE myriad_drift)
