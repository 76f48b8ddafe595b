/* How connections are secured, as the host has set it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <mbedtls/ssl.h>

#include "cw_prefix.h"

#define UPLOAD_BYTES (16 * 1024)

/* What the host sent last: a credential, a document to serve, or the body of a POST. */
extern struct upload {
    uint8_t bytes[UPLOAD_BYTES];
    size_t count;
} upload CW_SYMBOL(upload);

/* NULL for plain HTTP. */
const mbedtls_ssl_config *settings_tls(void) CW_SYMBOL(settings_tls);
const char *settings_hostname(void) CW_SYMBOL(settings_hostname);

/* Commands. Each one after `role` adds to what that began. */

/* OFFSET BYTES: the upload then ends after these bytes */
int settings_upload(void) CW_SYMBOL(settings_upload);
/* client|server HOSTNAME: plain HTTP, until `suite` */
int settings_role(void) CW_SYMBOL(settings_role);
/* NAME, as Mbed TLS spells it */
int settings_suite(void) CW_SYMBOL(settings_suite);
/* NUMBER..., as IANA counts them, the most wanted first */
int settings_groups(void) CW_SYMBOL(settings_groups);
/* trusts the uploaded certificate, and demands a peer's */
int settings_authority(void) CW_SYMBOL(settings_authority);
/* adds the uploaded certificate to our chain */
int settings_certificate(void) CW_SYMBOL(settings_certificate);
/* takes the uploaded key as that chain's */
int settings_key(void) CW_SYMBOL(settings_key);
