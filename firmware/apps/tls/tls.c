/* An HTTP and HTTPS server and client. cipherwatt/lab/net/tls/node.py drives it.
 * FOR BENCHMARKS ONLY: its randomness is repeatable, and it has no clock to check dates by. */
#include <string.h>

#include <mbedtls/sha256.h>

#include "app.h"
#include "channel.h"
#include "hal.h"
#include "http.h"
#include "net.h"
#include "peaks.h"
#include "protocol.h"
#include "settings.h"
#include "trace.h"

static char path[256];
static uint8_t peer[4];
static uint16_t peer_port;
static bool posts;
static struct http_message response;

static bool take_port(uint16_t *port) {
    uint64_t number = 0;
    bool taken = protocol_take_number(&number) && number <= UINT16_MAX;
    *port = (uint16_t)number;
    return taken;
}

static bool take_path(void) {
    size_t count = 0;
    bool taken = protocol_take_bytes((uint8_t *)path, sizeof path - 1, &count);
    path[count] = '\0';
    return taken;
}

/* TIMEOUT_MS */
static int join(void) {
    uint64_t timeout_ms;
    uint8_t address[4];
    if (!protocol_take_number(&timeout_ms) || timeout_ms == 0 || timeout_ms > UINT32_MAX)
        return PROTOCOL_BAD_ARGUMENT;
    int status = net_start((uint32_t)timeout_ms, address);
    if (status == 0)
        protocol_put_bytes("address", address, sizeof address);
    return status;
}

/* PORT PATH: where the upload is to be served */
static int offer(void) {
    uint16_t port;
    return take_port(&port) && take_path() ? net_listen(port) : PROTOCOL_BAD_ARGUMENT;
}

/* ADDRESS PORT PATH GET|POST: what to fetch. A POST sends the upload. */
static int aim(void) {
    size_t count;
    const char *method;
    if (!protocol_take_bytes(peer, sizeof peer, &count) || count != sizeof peer ||
        !take_port(&peer_port) || !take_path() || !(method = protocol_take_word()))
        return PROTOCOL_BAD_ARGUMENT;
    posts = strcmp(method, "POST") == 0;
    return posts || strcmp(method, "GET") == 0 ? 0 : PROTOCOL_BAD_ARGUMENT;
}

static int serve_one(void) {
    int status = channel_accept();
    return channel_close(status ? status : http_serve(path, upload.bytes, upload.count));
}

static int fetch_one(void) {
    int status = channel_connect(peer, peer_port);
    if (status == 0)
        status = http_fetch(path, posts ? upload.bytes : NULL, upload.count, &response);
    return channel_close(status);
}

/* COUNT: one connection each, and nothing on the serial line until all are done. A response that
 * is no success ends the series, so that the host sees it. */
static int repeat(int (*transact)(void)) {
    uint64_t count, done = 0;
    if (!protocol_take_number(&count) || count == 0)
        return PROTOCOL_BAD_ARGUMENT;
    int status;
    struct peaks peaks;
    response = (struct http_message){.status = 200};
    peaks_start();
    hal_marker(true);
    uint64_t start = hal_ticks();
    do
        status = transact();
    while (++done < count && status == 0 && response.status / 100 == 2);
    uint64_t ticks = hal_ticks() - start;
    hal_marker(false);
    if (!peaks_stop(&peaks))
        return PROTOCOL_STACK_OVERFLOW;
    if (status != 0)
        return status;
    protocol_put_number("ticks", ticks);
    protocol_put_number("stack_bytes", peaks.stack_bytes);
    protocol_put_number("heap_bytes", peaks.heap_bytes);
    return 0;
}

static int serve(void) {
    return repeat(serve_one);
}

static int fetch(void) {
    return repeat(fetch_one);
}

static int last_response(void) {
    uint8_t digest[32];
    int status = mbedtls_sha256(response.body, response.body_bytes, digest, 0);
    if (status != 0)
        return status;
    protocol_put_number("status", response.status);
    protocol_put_bytes("sha256", digest, sizeof digest);
    return 0;
}

static const struct command commands[] = {
    {"join", join},
    {"upload", settings_upload},
    {"role", settings_role},
    {"suite", settings_suite},
    {"groups", settings_groups},
    {"authority", settings_authority},
    {"certificate", settings_certificate},
    {"key", settings_key},
    {"offer", offer},
    {"serve", serve},
    {"aim", aim},
    {"fetch", fetch},
    {"response", last_response},
    {"steps", trace_report},
    {NULL, NULL},
};

const struct app app = {.name = "tls", .commands = commands};
