# Every emulated core. The same image runs on qemu-system-arm -M mps2-an386.
CROSS = arm-none-eabi-
SOURCES += $(addprefix $(PORT_DIR)/,startup.c hal.c syscalls.c)
LDFLAGS += --specs=nano.specs -nostartfiles -T$(PORT_DIR)/memory.ld
