#pragma once

#include <stdint.h>

#include "cw_prefix.h"

/* Waits until the station has an address. The first call sends the frame `wifi`, and the host
 * answers with the network's name and password, which are only ever held in RAM. */
int wifi_join(uint32_t timeout_ms, uint8_t address[4]) CW_SYMBOL(wifi_join);
