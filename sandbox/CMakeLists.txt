find_package(Threads REQUIRED)

add_library(cloche_sandbox STATIC job.c)
target_include_directories(cloche_sandbox PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(cloche_sandbox PRIVATE _GNU_SOURCE)
target_link_libraries(cloche_sandbox PUBLIC Threads::Threads)
