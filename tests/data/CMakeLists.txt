sluice_add_tests(data)
