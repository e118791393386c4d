#ifndef BE_BASE_EMBED_H
#define BE_BASE_EMBED_H

/* Builds a text file into the program, as a string of this name. The object file must depend on it
 * in the makefile. */
#define BE_EMBED(name, path)                                                                       \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #name "\n"                                                                   \
            ".hidden " #name "\n" #name ":\n"                                                      \
            ".incbin \"" path "\"\n"                                                               \
            ".byte 0\n"                                                                            \
            ".popsection")

#endif
