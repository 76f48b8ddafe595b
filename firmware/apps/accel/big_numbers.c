/* RSA with PKCS #1 v1.5 padding, and bare modular exponentiation. Numbers are big-endian. */
#include <mbedtls/rsa.h>

#include "app.h"
#include "protocol.h"
#include "rng.h"
#include "text.h"

#define NUMBER_BYTES 512

static mbedtls_rsa_context key;
static mbedtls_mpi base, exponent, modulus, power;

static int take_numbers(mbedtls_mpi *first, mbedtls_mpi *second, mbedtls_mpi *third) {
    mbedtls_mpi *numbers[] = {first, second, third};
    int status = 0;
    for (size_t i = 0; i < 3 && status == 0; i++) {
        uint8_t bytes[NUMBER_BYTES];
        size_t count;
        if (!protocol_take_bytes(bytes, sizeof bytes, &count))
            return PROTOCOL_BAD_ARGUMENT;
        mbedtls_mpi_free(numbers[i]); /* Which also initialises a zeroed one. */
        status = mbedtls_mpi_read_binary(numbers[i], bytes, count);
    }
    return status;
}

/* The arguments are the two primes and the public exponent. */
int cw_load_rsa_key(void) {
    static mbedtls_mpi p, q, e;
    mbedtls_rsa_free(&key);
    mbedtls_rsa_init(&key);
    int status = take_numbers(&p, &q, &e);
    if (status == 0)
        status = mbedtls_rsa_import(&key, NULL, &p, &q, NULL, &e);
    return status ? status : mbedtls_rsa_complete(&key);
}

static int encrypt_rsa(void) {
    ciphertext.count = mbedtls_rsa_get_len(&key);
    return mbedtls_rsa_pkcs1_encrypt(&key, rng_fill, NULL, message.count, message.bytes,
                                     ciphertext.bytes);
}

static int decrypt_rsa(void) {
    return mbedtls_rsa_pkcs1_decrypt(&key, rng_fill, NULL, &plaintext.count, ciphertext.bytes,
                                     plaintext.bytes, TEXT_BYTES);
}

static int take_operands(void) {
    return take_numbers(&base, &exponent, &modulus);
}

static int raise_to_power(void) {
    return mbedtls_mpi_exp_mod(&power, &base, &exponent, &modulus, NULL);
}

static int put_power(void) {
    ciphertext.count = mbedtls_mpi_size(&modulus);
    int status = mbedtls_mpi_write_binary(&power, ciphertext.bytes, ciphertext.count);
    return status ? status : put_ciphertext();
}

const struct workload cw_rsa_encrypt = {"rsa-encrypt", take_length, encrypt_rsa, put_ciphertext};
const struct workload cw_rsa_decrypt = {"rsa-decrypt", take_length, decrypt_rsa, put_plaintext};
const struct workload cw_exponentiate = {"exponentiate", take_operands, raise_to_power, put_power};
