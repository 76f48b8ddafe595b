// What each kind of Cortex-A7 instruction costs. Arm publishes no timings, so the sources are
//   R: Måns Rullgård, "Cortex-A7 instruction cycle timings" (2014), measured on silicon;
//   G: Arm's description of the pipeline for GCC, gcc/config/arm/cortex-a7.md.
// docs/orange-pi.md says what is assumed beyond them, and what is left out.
#pragma once

enum trait {
    LEADS = 1 << 0,       // The next instruction may issue in the same cycle. (G)
    FOLLOWS = 1 << 1,     // It may issue with the one before, if it reads one register at most. (G)
    EARLY = 1 << 2,       // It needs its operands a cycle early, as addresses and shifts do. (R)
    UPDATES = 1 << 3,     // Written with two operands, it reads its destination.
    KEEPS = 1 << 4,       // It always reads its destination.
    ACCUMULATES = 1 << 5, // Its addend is forwarded from the multiplier. (R, G)
    LISTS = 1 << 6,       // It moves a list of registers, 64 bits a cycle. (G)
    VECTOR = 1 << 7,      // It takes `issue` cycles for each 64 bits of its result.
    MULTIPLIES = 1 << 8,  // It takes `issue` cycles for each 64 bits of its first factor.
    LOADS = 1 << 9,       // It writes every register outside its address.
    STORES = 1 << 10,     // It needs its data a cycle late.
};

struct timing {
    const char *prefixes; // Of mnemonics. The first row with one that fits applies.
    int results;          // How many of its first operands it writes.
    int issue;            // Cycles until the next instruction may start.
    int latency;          // Cycles from its last issue cycle until an adder may use its result.
    unsigned traits;
};

// Rullgård timed chains of one instruction. Where operands are early, `latency` is his less one.
// clang-format off
static const struct timing TIMINGS[] = {
    {"ldrd",                                              0,  1, 2, LOADS},                     // G
    {"strd",                                              0,  1, 0, STORES},                    // G
    {"ldm pop",                                           0,  1, 2, LOADS | LISTS},             // G
    {"stm push",                                          0,  1, 0, STORES | LISTS},            // G
    {"ldr",                                               0,  1, 2, LOADS | LEADS},             // G
    {"str",                                               0,  1, 0, STORES | LEADS},            // G
    {"umlal smlal umaal",                                 2,  1, 2, EARLY | ACCUMULATES | KEEPS}, // R
    {"umull smull",                                       2,  1, 2, EARLY},                     // R
    {"mla mls smla smmla",                                1,  1, 2, EARLY | ACCUMULATES},       // R
    {"mul smul smmul smua smus",                          1,  1, 2, EARLY},                     // R
    {"sdiv udiv",                                         1, 12, 3, 0},                         // R, mid-range
    {"lsl lsr asr ror rrx",                               1,  1, 1, EARLY | LEADS | UPDATES},   // R
    {"bfi bfc",                                           1,  1, 1, EARLY | LEADS | KEEPS},     // R
    {"rbit rev sbfx ubfx pkh",                            1,  1, 1, EARLY | LEADS},             // R
    {"sxt uxt",                                           1,  1, 1, EARLY | LEADS | FOLLOWS},   // G
    {"qadd qsub uqadd uqsub",                             1,  1, 2, LEADS},                     // R
    {"adc sbc rsc",                                       1,  1, 1, LEADS | UPDATES},           // R
    {"movt",                                              1,  1, 1, LEADS | FOLLOWS | KEEPS},   // G
    {"mov mvn adr",                                       1,  1, 1, LEADS | FOLLOWS},           // R
    {"add sub rsb and orr orn eor bic",                   1,  1, 1, LEADS | FOLLOWS | UPDATES}, // R
    {"cmp cmn tst teq",                                   0,  1, 0, LEADS | FOLLOWS},           // G
    {"bx blx tbb tbh pld",                                0,  1, 0, 0},                         // G
    {"b cb it nop",                                       0,  1, 0, FOLLOWS},                   // G
    {"vld vpop",                                          0,  1, 2, LOADS | LISTS},             // G
    {"vst vpush",                                         0,  1, 0, STORES | LISTS},            // G
    {"vmla vmls vfma vfms",                               1,  2, 7, MULTIPLIES | ACCUMULATES | KEEPS}, // G
    {"vmul vqdmul vqrdmul vnmul",                         1,  2, 3, MULTIPLIES},                // G
    {"vdiv vsqrt",                                        1, 28, 4, 0},                         // G, double
    {"vtrn vzip vuzp vswp",                               2,  2, 3, VECTOR | KEEPS},            // G
    {"vsli vsri vsra vrsra vbsl vbit vbif vpadal vtbx",   1,  1, 3, VECTOR | KEEPS},            // G
    {"v",                                                 1,  1, 3, VECTOR},                    // G
    {"",                                                  1,  1, 1, 0},
};
// clang-format on
