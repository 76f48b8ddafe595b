# Builds one image. cipherwatt.lab.firmware runs this; docs/firmware.md has the conventions.
#
#   make PORT=host APP=apps/budget MBEDTLS=<source folder> OUT=<folder> [OPT=-O2] [EXTRA_DEFINES=-DX]
#
# A port is the fragment ports/*/$(PORT).mk. It may set CROSS and ARCH, and add to SOURCES,
# INCLUDES and LDFLAGS; $(PORT_DIR) is its folder. The port `emulated` is given its core's ARCH.
# An application is a folder of C files with its Mbed TLS configuration in config.h. Its app.mk,
# if any, may set PORTS and MODULES, and change SOURCES, INCLUDES and DEFINES.

OPT = -Os
LIBRARIES = $(OUT)
PORTS = host emulated
MODULES = $(basename $(notdir $(wildcard $(MBEDTLS)/library/*.c)))
SOURCES := $(wildcard common/*.c $(if $(APP),$(APP)/*.c))
INCLUDES := $(if $(APP),-I$(APP)) -Icommon
LDFLAGS := -Wl,--gc-sections
DEFINES := $(EXTRA_DEFINES)

FRAGMENT := $(wildcard ports/*/$(PORT).mk)
PORT_DIR := $(patsubst %/,%,$(dir $(FRAGMENT)))
include $(FRAGMENT) $(wildcard $(APP)/app.mk)

CC = $(CROSS)gcc
CODEGEN = $(ARCH) $(OPT) -ffunction-sections -fdata-sections
WARNINGS = -Wall -Wextra -Wshadow -Wvla -Werror
HEADERS = $(if $(wildcard $(APP)/config.h),-DMBEDTLS_CONFIG_FILE='<config.h>') \
	-DMBEDTLS_USER_CONFIG_FILE='<bare_metal_config.h>' \
	$(INCLUDES) -I$(MBEDTLS)/include -I$(MBEDTLS)/library
COMPILE = $(CC) -std=gnu11 $(CODEGEN) $(DEFINES) $(HEADERS) -ffile-prefix-map=$(MBEDTLS)=mbedtls

# Images share a library whenever it would compile to the same code: the same compiler, flags and
# modules, and the same configuration once the preprocessor has been through it.
LIBRARY_KEY := $(if $(FRAGMENT),$(shell { $(CC) --version; echo $(CODEGEN) $(sort $(MODULES)); \
	$(COMPILE) -dM -E $(MBEDTLS)/include/mbedtls/build_info.h | grep -E '^.define (MBEDTLS|PSA)_' \
	| grep -v _CONFIG_FILE | LC_ALL=C sort; } | cksum | tr ' ' -))
LIBRARY_DIR = $(LIBRARIES)/mbedtls-$(PORT)-$(LIBRARY_KEY)
LIBRARY = $(LIBRARY_DIR)/libmbedtls.a
OBJECTS = $(patsubst %,$(OUT)/objects/%.o,$(sort $(SOURCES)))

.DELETE_ON_ERROR:
.PHONY: image library describe ports

image: $(OUT)/image.bin
library: $(LIBRARY)

describe:
	$(info $(shell $(CC) --version | head -n 1))
	$(info $(strip $(CODEGEN) $(DEFINES)))
	$(info $(strip $(HEADERS)))
	$(info $(LIBRARY))

ports:
	$(info $(PORTS))

$(OUT)/image.bin: $(OUT)/image.elf
	$(CROSS)objcopy -O binary $< $@

$(OUT)/image.elf: $(OBJECTS) $(LIBRARY)
	$(CC) $(CODEGEN) $^ $(LDFLAGS) -o $@

# Only what one symbol needs, linked alone, to be weighed and never run.
$(OUT)/only-%.elf: $(OBJECTS) $(LIBRARY)
	$(CC) $(CODEGEN) $^ $(LDFLAGS) -Wl,--require-defined=$*,--require-defined=cw_hal_init \
		-Wl,--wrap=main,--defsym=__wrap_main=cw_hal_init -o $@

$(OUT)/objects/%.o: %
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) -c $< -o $@

$(LIBRARY): $(patsubst %,$(LIBRARY_DIR)/%.o,$(sort $(MODULES) platform platform_util))
	$(CROSS)ar rcsD $@ $^

$(LIBRARY_DIR)/%.o: $(MBEDTLS)/library/%.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@
