# The VM builds by itself too: cmake -S vm -B build-vm
cmake_minimum_required(VERSION 3.20)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(cloche_vm C)
    set(CMAKE_C_STANDARD 11)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
    enable_testing()
endif()

find_library(GMP_LIBRARY gmp REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

file(GLOB_RECURSE VM_SOURCES CONFIGURE_DEPENDS
    bytecode/*.c compiler/*.c host/*.c interpreter/*.c modules/*.c objects/*.c runtime/*.c)

# What code that uses the VM's internal headers needs.
add_library(cloche_vm_internal INTERFACE)
target_include_directories(cloche_vm_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(cloche_vm_internal INTERFACE _GNU_SOURCE)
# Objects are reached through their header's type as well as their own. Built-ins share one
# signature and their tables omit trailing fields. Fused multiply-add would change float results.
target_compile_options(cloche_vm_internal INTERFACE -fno-strict-aliasing -ffp-contract=off
    -Wno-unused-parameter -Wno-missing-field-initializers -Wno-pedantic)
target_link_libraries(cloche_vm_internal INTERFACE ${GMP_LIBRARY} ${UNISTRING_LIBRARY} m)

add_library(cloche_vm_objects OBJECT ${VM_SOURCES})
target_link_libraries(cloche_vm_objects PRIVATE cloche_vm_internal)
