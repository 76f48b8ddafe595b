/* What reading the clock costs. The argument is how often to read it. */
#include "app.h"
#include "hal.h"
#include "protocol.h"

static uint64_t readings;

static int prepare(void) {
    return protocol_take_number(&readings) && readings <= 2 ? 0 : PROTOCOL_BAD_ARGUMENT;
}

static int run(void) {
    for (unsigned left = (unsigned)readings; left > 0; left--)
        hal_ticks();
    return 0;
}

static int result(void) {
    protocol_put_bytes("output", NULL, 0);
    return 0;
}

const struct workload cw_timer_calls = {"timer", prepare, run, result};
