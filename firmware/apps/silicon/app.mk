MODULES = aes block_cipher constant_time gcm sha256
DEFINES += -DPROTOCOL_LINE_BYTES=2200

# The build that comes nearest to NIST's: see config.h and as_nist.c. The study fetches
# this older library.
ifneq ($(filter -DAS_NIST=1,$(DEFINES)),)
override MBEDTLS := $(dir $(MBEDTLS))mbedtls-2.28.3
override LIBRARIES = $(OUT)
MODULES = aes gcm sha256
endif

# p256-m in place of AES and SHA-256. The study unpacks it from the current library's archive.
ifneq ($(filter -DP256_M=1,$(DEFINES)),)
SOURCES := $(filter-out %/silicon.c,$(SOURCES))
INCLUDES += -isystem $(MBEDTLS)/3rdparty/p256-m/p256-m
else
SOURCES := $(filter-out %/p256_m.c,$(SOURCES))
endif
