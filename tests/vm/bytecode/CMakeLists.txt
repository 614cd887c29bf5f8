add_executable(check-bytecode check_bytecode.c)
target_link_libraries(check-bytecode PRIVATE cloche_vm cloche_vm_internal)

add_test(NAME vm-bytecode
    COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/check_all.py $<TARGET_FILE:check-bytecode>)
