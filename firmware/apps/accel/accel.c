/* The sweeps of the accel study. The thesis's messages all start alike, so the host loads the
 * longest once, and each workload takes a length. */
#include "app.h"
#include "protocol.h"
#include "text.h"

struct text message, ciphertext, plaintext;
static size_t loaded_bytes;

static int load_message(void) {
    return protocol_take_bytes(message.bytes, TEXT_BYTES, &loaded_bytes) ? 0
                                                                         : PROTOCOL_BAD_ARGUMENT;
}

int take_length(void) {
    uint64_t count;
    if (!protocol_take_number(&count) || count > loaded_bytes)
        return PROTOCOL_BAD_ARGUMENT;
    message.count = (size_t)count;
    return 0;
}

int put_ciphertext(void) {
    protocol_put_bytes("output", ciphertext.bytes, ciphertext.count);
    return 0;
}

int put_plaintext(void) {
    protocol_put_bytes("output", plaintext.bytes, plaintext.count);
    return 0;
}

int cw_report_accelerators(void), cw_load_aes_key(void), cw_load_rsa_key(void);
extern const struct workload cw_aes_encrypt, cw_aes_decrypt, cw_aes_round_trip, cw_sha256_hash;
extern const struct workload cw_rsa_encrypt, cw_rsa_decrypt, cw_exponentiate, cw_timer_calls;

static const struct command commands[] = {
    {"accelerators", cw_report_accelerators},
    {"message", load_message},
    {"aes-key", cw_load_aes_key},
    {"rsa-key", cw_load_rsa_key},
    {NULL, NULL},
};

static const struct workload *const workloads[] = {
    &cw_aes_encrypt, &cw_aes_decrypt,  &cw_aes_round_trip,
    &cw_sha256_hash, &cw_timer_calls,  &cw_rsa_encrypt,
    &cw_rsa_decrypt, &cw_exponentiate, NULL,
};

const struct app app = {.name = "accel", .commands = commands, .workloads = workloads};
