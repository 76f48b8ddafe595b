/* One HTTP/1.0 transaction over the open channel. That version has no chunks to undo. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "cw_prefix.h"

struct http_message {
    unsigned status; /* of a response */
    const uint8_t *body;
    size_t body_bytes;
};

/* Answers a GET of `path` with the document, and anything else with 404. */
int http_serve(const char *path, const uint8_t *document, size_t bytes) CW_SYMBOL(http_serve);

/* A GET, or a POST if there is a body. The response lasts until the next transaction. */
int http_fetch(const char *path, const uint8_t *body, size_t bytes, struct http_message *response)
    CW_SYMBOL(http_fetch);
