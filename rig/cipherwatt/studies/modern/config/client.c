/* An HTTPS client that, unlike Siege, can resume a session. It makes one request at a time.
 *
 *     client ADDRESS PORT full|resumed|keep-alive LEAST_SECONDS AUTHORITY [CERTIFICATE KEY]
 *
 * $OPENSSL_CONF pins the version, suite and group. A first request is left out of the count and
 * the time. It fails unless all the others were served alike, and prints how, as JSON. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <openssl/err.h>
#include <openssl/ssl.h>

#define FACTS_BYTES 256

static SSL_CTX *context;
static SSL_SESSION *session;
static char server[128];
static bool resumes, keeps_alive;
static unsigned long long sent_bytes, received_bytes;

static void require(bool succeeded, const char *what) {
    if (succeeded)
        return;
    fprintf(stderr, "cannot %s\n", what);
    ERR_print_errors_fp(stderr);
    exit(1);
}

static double epoch_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static SSL *shake_hands(void) {
    SSL *ssl = SSL_new(context);
    BIO *socket = BIO_new_connect(server);
    BIO_set_conn_mode(socket, BIO_SOCK_NODELAY);
    SSL_set_bio(ssl, socket, socket);
    require(!session || SSL_set_session(ssl, session), "offer the session");
    require(SSL_connect(ssl) == 1, "shake hands");
    return ssl;
}

static void get(SSL *ssl) {
    char text[4096], *body = NULL, *length = NULL;
    int count = sprintf(text, "GET /document HTTP/1.1\r\nHost: gateway\r\nConnection: %s\r\n\r\n",
                        keeps_alive ? "keep-alive" : "close");
    require(SSL_write(ssl, text, count) == count, "send the request");
    for (int filled = 0; !body || !length || text + filled < body + 4 + atoi(length + 15);) {
        count = SSL_read(ssl, text + filled, sizeof text - 1 - filled);
        require(count > 0, "read the response");
        text[filled += count] = '\0';
        body = strstr(text, "\r\n\r\n");
        length = strstr(text, "Content-Length:");
    }
}

static void describe(SSL *ssl, char facts[FACTS_BYTES]) {
    const char *signature = NULL, *group = SSL_get0_group_name(ssl);
    SSL_get0_peer_signature_name(ssl, &signature);
    snprintf(facts, FACTS_BYTES,
             "\"version\": \"%s\", \"group\": \"%s\", \"signature\": \"%s\", \"resumed\": %d",
             SSL_get_version(ssl), group ? group : "", signature ? signature : "",
             SSL_session_reused(ssl));
}

static void hang_up(SSL *ssl) {
    char rest;
    /* The server closes first, or we would run out of ports. */
    SSL_read(ssl, &rest, 1);
    SSL_set_quiet_shutdown(ssl, 1);
    SSL_shutdown(ssl);
    if (resumes) {
        SSL_SESSION_free(session);
        session = SSL_get1_session(ssl);
    }
    SSL_free(ssl);
}

static void transact(char facts[FACTS_BYTES]) {
    static SSL *ssl;
    BIO *socket = ssl ? SSL_get_rbio(ssl) : NULL;
    sent_bytes -= BIO_number_written(socket);
    received_bytes -= BIO_number_read(socket);
    if (!ssl)
        ssl = shake_hands();
    get(ssl);
    describe(ssl, facts);
    sent_bytes += BIO_number_written(SSL_get_rbio(ssl));
    received_bytes += BIO_number_read(SSL_get_rbio(ssl));
    if (!keeps_alive) {
        hang_up(ssl);
        ssl = NULL;
    }
}

int main(int count, char **words) {
    require(count == 6 || count == 8, "make sense of the arguments");
    snprintf(server, sizeof server, "%s:%s", words[1], words[2]);
    resumes = strcmp(words[3], "resumed") == 0;
    keeps_alive = strcmp(words[3], "keep-alive") == 0;
    context = SSL_CTX_new(TLS_client_method());
    SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    require(SSL_CTX_load_verify_file(context, words[5]), "load the authority");
    require(count == 6 || (SSL_CTX_use_certificate_chain_file(context, words[6]) &&
                           SSL_CTX_use_PrivateKey_file(context, words[7], SSL_FILETYPE_PEM)),
            "load our own certificate");

    char facts[FACTS_BYTES], again[FACTS_BYTES];
    transact(facts);
    sent_bytes = received_bytes = 0;
    double start_s = epoch_s(), least_s = atof(words[4]), end_s;
    transact(facts);
    unsigned long requests = 1;
    for (; (end_s = epoch_s()) < start_s + least_s; requests++) {
        transact(again);
        require(strcmp(facts, again) == 0, "get every connection alike");
    }
    printf("{%s, \"requests\": %lu, \"sent_bytes\": %.1f, \"received_bytes\": %.1f, "
           "\"start_epoch_s\": %.6f, \"end_epoch_s\": %.6f}\n",
           facts, requests, (double)sent_bytes / requests, (double)received_bytes / requests,
           start_s, end_s);
}
