find_package(PNG REQUIRED)
myriad_tests(import myriad_import PNG::PNG)
