/* The three calls of p256-m that its author timed on an STM32F411. */
#include <psa/crypto.h>

#include "app.h"
#include "bytes.h"
#include "rng.h"

/* After Mbed TLS's headers, which would take this for a request to build their PSA driver. */
#define MBEDTLS_PSA_P256M_DRIVER_ENABLED
#include <p256-m.c>

static uint8_t private_key[32], public_key[64], hash[32], signature[64], secret[32];

psa_status_t psa_generate_random(uint8_t *bytes, size_t count) {
    return rng_fill(NULL, bytes, count);
}

static int prepare_ecdh(void) {
    return TAKE_WHOLE(private_key) && TAKE_WHOLE(public_key) ? 0 : PROTOCOL_BAD_ARGUMENT;
}

static int run_ecdh(void) {
    return p256_ecdh_shared_secret(secret, private_key, public_key);
}

static int put_secret(void) {
    protocol_put_bytes("output", secret, sizeof secret);
    return 0;
}

static int prepare_sign(void) {
    return TAKE_WHOLE(private_key) && TAKE_WHOLE(hash) ? 0 : PROTOCOL_BAD_ARGUMENT;
}

static int run_sign(void) {
    return p256_ecdsa_sign(signature, private_key, hash, sizeof hash);
}

static int prepare_verify(void) {
    bool taken = TAKE_WHOLE(public_key) && TAKE_WHOLE(hash) && TAKE_WHOLE(signature);
    return taken ? 0 : PROTOCOL_BAD_ARGUMENT;
}

/* A signature that does not verify fails the run. */
static int run_verify(void) {
    return p256_ecdsa_verify(signature, public_key, hash, sizeof hash);
}

static int put_signature(void) {
    protocol_put_bytes("output", signature, sizeof signature);
    return 0;
}

static const struct workload ecdh = {"ecdh", prepare_ecdh, run_ecdh, put_secret};
static const struct workload sign = {"sign", prepare_sign, run_sign, put_signature};
static const struct workload verify = {"verify", prepare_verify, run_verify, put_signature};
static const struct workload *const workloads[] = {&ecdh, &sign, &verify, NULL};

const struct app app = {.name = "silicon", .workloads = workloads};
