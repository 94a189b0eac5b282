myriad_tests(schema CORE myriad_schema)
