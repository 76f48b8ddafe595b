/* Which code path each algorithm takes, by the tests that Mbed TLS itself makes. The host checks
 * this, since a switch that the library or the processor ignores would compare like with like. */
#include <string.h>

#include <aesce.h>
#include <aesni.h>
#include <bn_mul.h>

#include "protocol.h"

#define QUOTED(...)    #__VA_ARGS__
#define EXPANSION(...) QUOTED(__VA_ARGS__)

static const char *aes_path(void) {
#if defined(MBEDTLS_AES_ALT)
    return "peripheral";
#elif defined(MBEDTLS_AESNI_HAVE_CODE)
    return mbedtls_aesni_has_support(MBEDTLS_AESNI_AES) ? "instructions" : "none";
#elif defined(MBEDTLS_AESCE_HAVE_CODE)
    return MBEDTLS_AESCE_HAS_SUPPORT() ? "instructions" : "none";
#else
    return "none";
#endif
}

static const char *sha_path(void) {
#if defined(MBEDTLS_SHA256_ALT)
    return "peripheral";
#else
    return "none";
#endif
}

static const char *mpi_path(void) {
#if defined(MBEDTLS_MPI_MUL_MPI_ALT)
    return "peripheral";
#else
    const char *inner_loop = EXPANSION(MULADDC_X1_INIT MULADDC_X1_CORE MULADDC_X1_STOP);
    return strstr(inner_loop, "asm") ? "assembly" : "none";
#endif
}

int cw_report_accelerators(void) {
    protocol_put_text("aes", aes_path());
    protocol_put_text("sha", sha_path());
    protocol_put_text("mpi", mpi_path());
    return 0;
}
