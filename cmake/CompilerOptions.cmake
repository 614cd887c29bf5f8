# The language, the warnings and the sanitizers, for every target in the tree.

option(CLOCHE_WERROR "Treat compiler warnings as errors" OFF)
option(CLOCHE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CLOCHE_SANITIZE_THREADS "Build the daemon, but not the workers, with ThreadSanitizer" OFF)
option(CLOCHE_FUZZ "Link tests/fuzz with libFuzzer; needs clang and CLOCHE_SANITIZE" OFF)
option(CLOCHE_COVERAGE "Let the workers keep the counters of --coverage; never for service" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wformat -Wformat-security -Wno-missing-field-initializers)
add_link_options(LINKER:-z,relro,-z,now,-z,noexecstack)

if(CLOCHE_WERROR)
    add_compile_options(-Werror)
endif()

if(CLOCHE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

if(CLOCHE_FUZZ)
    add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

# For code that faces the network or a worker: checks that cost it nothing that matters.
function(cloche_harden target)
    target_compile_options(${target} PRIVATE -fstack-protector-strong -fstack-clash-protection)
    if(CLOCHE_SANITIZE_THREADS)
        target_compile_options(${target} PUBLIC -fsanitize=thread -g1)
        target_link_options(${target} PUBLIC -fsanitize=thread)
    endif()
    if(NOT CLOCHE_SANITIZE AND NOT CLOCHE_SANITIZE_THREADS)
        target_compile_options(${target} PRIVATE
            "$<$<NOT:$<CONFIG:Debug>>:-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=2>")
    endif()
endfunction()
