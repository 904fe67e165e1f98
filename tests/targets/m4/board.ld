/* The memory of CCK's STM32F407, at the addresses of qemu's mps2-an386. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 1M
    RAM (rw)   : ORIGIN = 0x20000000, LENGTH = 192K
}

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
    .bss (NOLOAD) : { bss_start = .; *(.bss*) *(COMMON) . = ALIGN(8); stack_limit = .; } > RAM
    .data : { *(.data*) *(.init_array*) } > RAM
    /DISCARD/ : { *(.ARM.exidx*) }
}

stack_top = ORIGIN(RAM) + LENGTH(RAM);
ASSERT(SIZEOF(.data) == 0, "the start-up code initialises no data")
