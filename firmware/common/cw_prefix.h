/* A vendor's libraries share one namespace with this firmware, and Espressif's have a hal_init
 * and an aes_encrypt of their own. So every external symbol starts with cw_. */
#pragma once

/* Ends a declaration in a header. C code says `name`, and the linker sees cw_name. */
#define CW_SYMBOL(name) __asm__("cw_" #name)
