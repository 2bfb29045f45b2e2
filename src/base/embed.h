#ifndef LAKATOS_BASE_EMBED_H
#define LAKATOS_BASE_EMBED_H

/* Defines the string `name` as the contents of a file under src/, which must be in the folder of
 * the source file that embeds it. */
#define EMBED_TEXT(name, path)                                                                     \
  __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection\n");       \
  extern const char(name)[] __attribute__((visibility("hidden")))

#endif
