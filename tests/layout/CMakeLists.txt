add_test(NAME layout COMMAND "${CLOCHE_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_layout.py")
