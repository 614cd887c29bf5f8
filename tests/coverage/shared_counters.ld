/* Gathers gcov's counters, of the files compiled with -fdata-sections, on pages of their own. */
SECTIONS
{
    .counters (NOLOAD) : ALIGN(65536)
    {
        counters_start = .;
        *(.bss.__gcov0.*)
        . = ALIGN(65536);
        counters_end = .;
    }
}
INSERT AFTER .bss;
