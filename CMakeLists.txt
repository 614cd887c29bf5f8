cmake_minimum_required(VERSION 3.22)
project(Cloche VERSION 0.1.0 LANGUAGES C)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(CompilerOptions)
include(CTest)
include(Embed)
include(GNUInstallDirs)
include(UnitTests)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# The command finds its workers beside itself.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_subdirectory(config)
add_subdirectory(vm)
add_subdirectory(sandbox)
add_subdirectory(server)
add_subdirectory(bench/service)

if(BUILD_TESTING)
    add_subdirectory(tests/http)
    add_subdirectory(tests/sandbox)
    add_subdirectory(tests/vm)
endif()
