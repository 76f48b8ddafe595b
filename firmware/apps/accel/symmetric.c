/* AES-128-CBC, without key expansion, and one whole SHA-256. */
#include <string.h>

#include <mbedtls/aes.h>
#include <mbedtls/sha256.h>

#include "app.h"
#include "protocol.h"
#include "text.h"

#define BLOCK_BYTES  16
#define DIGEST_BYTES 32

static mbedtls_aes_context encryption, decryption;
static uint8_t first_iv[BLOCK_BYTES];

static bool take_block(uint8_t block[BLOCK_BYTES]) {
    size_t count;
    return protocol_take_bytes(block, BLOCK_BYTES, &count) && count == BLOCK_BYTES;
}

/* The arguments are the key and the IV. */
int cw_load_aes_key(void) {
    uint8_t key[BLOCK_BYTES];
    if (!take_block(key) || !take_block(first_iv))
        return PROTOCOL_BAD_ARGUMENT;
    mbedtls_aes_init(&encryption);
    mbedtls_aes_init(&decryption);
    int status = mbedtls_aes_setkey_enc(&encryption, key, 8 * sizeof key);
    return status ? status : mbedtls_aes_setkey_dec(&decryption, key, 8 * sizeof key);
}

static int cbc(mbedtls_aes_context *context, int mode, const struct text *in, struct text *out) {
    uint8_t iv[BLOCK_BYTES];
    memcpy(iv, first_iv, sizeof iv);
    out->count = in->count;
    return mbedtls_aes_crypt_cbc(context, mode, in->count, iv, in->bytes, out->bytes);
}

static int encrypt_cbc(void) {
    return cbc(&encryption, MBEDTLS_AES_ENCRYPT, &message, &ciphertext);
}

static int decrypt_cbc(void) {
    return cbc(&decryption, MBEDTLS_AES_DECRYPT, &ciphertext, &plaintext);
}

static int round_trip(void) {
    int status = encrypt_cbc();
    return status ? status : decrypt_cbc();
}

static int hash(void) {
    ciphertext.count = DIGEST_BYTES;
    return mbedtls_sha256(message.bytes, message.count, ciphertext.bytes, 0);
}

const struct workload cw_aes_encrypt = {"aes-encrypt", take_length, encrypt_cbc, put_ciphertext};
const struct workload cw_aes_decrypt = {"aes-decrypt", take_length, decrypt_cbc, put_plaintext};
const struct workload cw_aes_round_trip = {"aes-round-trip", take_length, round_trip,
                                           put_plaintext};
const struct workload cw_sha256_hash = {"sha256", take_length, hash, put_ciphertext};
