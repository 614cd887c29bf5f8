# Allocations are made to fail one at a time. The linker sends them through these programs.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_executable(vm_faults vm_faults.c "${PROJECT_SOURCE_DIR}/vm/tools/support.c")
target_link_libraries(vm_faults PRIVATE cloche_vm cloche_vm_internal)
target_link_options(vm_faults PRIVATE LINKER:--wrap=heap_alloc_slow,--wrap=heap_grow)

file(GLOB scripts CONFIGURE_DEPENDS ../vm/scripts/language/*.py ../vm/scripts/tracebacks/*.py)
add_test(NAME faults.vm COMMAND vm_faults --depth 2 ${scripts})
add_test(NAME faults.inspections COMMAND vm_faults --depth 2 --inspect 31 --steps 3000
                                         "${PROJECT_SOURCE_DIR}/tests/vm/inspected/calls.py")

add_executable(cloche-faulty failing_malloc.c "${PROJECT_SOURCE_DIR}/server/cli/main.c")
target_link_libraries(cloche-faulty PRIVATE cloche_server)
foreach(name malloc calloc realloc reallocarray strdup strndup asprintf vasprintf)
    target_link_options(cloche-faulty PRIVATE LINKER:--wrap=${name})
endforeach()
# Beside the workers, which it looks for there.
set_target_properties(cloche-faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_test(NAME faults.daemon
         COMMAND "${CLOCHE_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/daemon_faults.py" --every 11)
set_tests_properties(faults.daemon PROPERTIES ENVIRONMENT "CLOCHE=$<TARGET_FILE:cloche-faulty>")
set_tests_properties(faults.vm faults.inspections faults.daemon PROPERTIES TIMEOUT 600)
