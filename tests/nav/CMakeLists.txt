myriad_tests(nav myriad_nav myriad_import)
