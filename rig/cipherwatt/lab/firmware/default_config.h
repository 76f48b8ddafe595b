/* Mbed TLS as its makers configure it, less what needs an operating system. */
#include <mbedtls/mbedtls_config.h>

#include <bare_metal_config.h>
