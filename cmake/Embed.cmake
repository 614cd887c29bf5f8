# cloche_embed(TARGET SYMBOL FILE): links the file's bytes into the target, for C to declare as
#     extern const char SYMBOL[];      /* followed by a NUL */
#     extern const size_t SYMBOL_size; /* without it */
function(cloche_embed target symbol file)
    cmake_path(ABSOLUTE_PATH file)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c")
    # The hash makes the source change when the file does.
    file(SHA256 "${file}" hash)
    file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
const char @symbol@_sha256[] = "@hash@";
__asm__(".pushsection .rodata\n"
        ".global @symbol@, @symbol@_size\n"
        "@symbol@: .incbin \"@file@\"\n"
        "1: .byte 0\n"
        ".balign 8\n"
        "@symbol@_size: .dc.a 1b - @symbol@\n"
        ".popsection\n");
]])
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    target_sources(${target} PRIVATE "${source}")
endfunction()
