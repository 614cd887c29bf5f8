set(runner "${CLOCHE_PYTHON}" -B)
set(vm --vm $<TARGET_FILE:cloche-python> --jobs 1)

# Each topic's scripts, compared with CPython.
file(GLOB topics LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/scripts"
    CONFIGURE_DEPENDS scripts/*)
foreach(topic ${topics})
    add_test(NAME vm.scripts.${topic} COMMAND ${runner} run_scripts.py ${vm} scripts/${topic}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()

# The slow builds have the scripts: CPython's tests would take them too long.
if(NOT CLOCHE_SANITIZE AND NOT CLOCHE_VM_CHECKED)
    add_test(NAME vm.cpython_suite
        COMMAND ${runner} cpython/run_suite.py --vm $<TARGET_FILE:cloche-python>
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(vm.cpython_suite PROPERTIES PROCESSORS 2 COST 100)
endif()
