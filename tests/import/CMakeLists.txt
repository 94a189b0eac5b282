myriad_tests(import myriad_import)
