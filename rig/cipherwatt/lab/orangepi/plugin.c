// A QEMU plugin that prices each translated block once, and adds the price whenever it runs.
// Its argument, counters=PATH, names a file that it shares with the recording process.
#include "pipeline.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Debian ships no qemu-plugin.h. These are the calls of the interface's version 1.
struct block;
struct instruction;
enum { ADD_U64 };
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_inline(struct block *, int operation, void *, uint64_t);
size_t qemu_plugin_tb_n_insns(const struct block *);
uint64_t qemu_plugin_tb_vaddr(const struct block *);
struct instruction *qemu_plugin_tb_get_insn(const struct block *, size_t);
char *qemu_plugin_insn_disas(const struct instruction *);

int qemu_plugin_version = 1;

#define KERNEL_START 0xbf000000u // Of its modules, which lie below the rest.

// The additions are not atomic, so QEMU must run the guest on one thread.
static struct { uint64_t user_cycles, kernel_cycles, instructions; } * counters;

static void price(uint64_t id, struct block *block) {
    (void)id;
    struct pipeline pipeline = {0};
    size_t count = qemu_plugin_tb_n_insns(block);
    for (size_t i = 0; i < count; i++) {
        char *text = qemu_plugin_insn_disas(qemu_plugin_tb_get_insn(block, i));
        if (!*text && !counters->instructions) {
            fputs("this QEMU cannot disassemble ARM code: it was built without Capstone\n", stderr);
            exit(1);
        }
        issue(&pipeline, text);
        free(text);
    }
    bool kernel = qemu_plugin_tb_vaddr(block) >= KERNEL_START;
    uint64_t *cycles = kernel ? &counters->kernel_cycles : &counters->user_cycles;
    qemu_plugin_register_vcpu_tb_exec_inline(block, ADD_U64, cycles, (uint64_t)pipeline.cycles);
    qemu_plugin_register_vcpu_tb_exec_inline(block, ADD_U64, &counters->instructions, count);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    (void)info;
    int file = argc == 1 ? open(argv[0] + strlen("counters="), O_RDWR) : -1;
    counters = mmap(NULL, sizeof *counters, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (counters == MAP_FAILED) {
        perror("counters");
        return 1;
    }
    qemu_plugin_register_vcpu_tb_trans_cb(id, price);
    return 0;
}
