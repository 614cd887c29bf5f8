# Tests run under the distribution's Python, never a version manager's.
set(CLOCHE_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that runs the tests")

# cloche_unit_test(NAME SOURCES ... LIBRARIES ...): a Check program, registered with ctest.
function(cloche_unit_test name)
    cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
    pkg_check_modules(CHECK REQUIRED QUIET IMPORTED_TARGET check)
    add_executable(${name} ${TEST_SOURCES})
    target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CHECK)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT CK_DEFAULT_TIMEOUT=60)
endfunction()
