/* What an application offers. Each one defines `app`, and app_serve() does the rest. */
#pragma once

#include <stddef.h>

#include "cw_prefix.h"

/* Every function below returns 0, PROTOCOL_BAD_ARGUMENT, or Mbed TLS's negative error code. */

struct command {
    const char *name;
    /* Takes its arguments and, if it succeeds, puts the fields of its reply (see protocol.h). */
    int (*handle)(void);
};

/* Something to time, driven by the built-in commands `prepare`, `run` and `result`. */
struct workload {
    const char *name;
    /* Takes its arguments, and does whatever is not to be timed. */
    int (*prepare)(void);
    /* Does the same work however often it is called. */
    int (*run)(void);
    /* Puts the bytes field `output`, by which the host checks the last run. */
    int (*result)(void);
};

struct app {
    const char *name;
    const struct command *commands;          /* NULL, or ends with a NULL name */
    const struct workload *const *workloads; /* NULL, or ends with NULL */
};

extern const struct app app CW_SYMBOL(app);

/* Announces the application, then answers commands until the line closes. Call it after
 * hal_init(), and before anything else has allocated through Mbed TLS. */
void app_serve(void) CW_SYMBOL(app_serve);
