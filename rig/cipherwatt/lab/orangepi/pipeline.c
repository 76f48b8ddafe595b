#include "pipeline.h"
#include "timings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERANDS = 40, VECTOR_FORWARDING = 4 };

struct operand {
    int first, width; // In `pipeline.ready`. A Q register is two wide.
    bool early, address, listed;
};

struct instruction {
    const struct timing *timing;
    struct operand registers[MOST_OPERANDS];
    int count;
    bool immediate, shifted;
};

static int larger(int a, int b) {
    return a > b ? a : b;
}

// The place among the space-separated `words` of one that `text` starts with, or -1.
static int starts_with(const char *text, const char *words) {
    for (int place = 0; *words; place++) {
        size_t length = strcspn(words, " ");
        if (strncmp(text, words, length) == 0)
            return place;
        words += length + (words[length] == ' ');
    }
    return -1;
}

static bool read_register(const char *word, size_t length, struct operand *found) {
    int named = length == 2 ? starts_with(word, "sb sl fp ip sp lr pc") : -1;
    if (named < 0 && !(strchr("rsdq", word[0]) && isdigit(word[1])))
        return false;
    int number = named < 0 ? atoi(word + 1) : 9 + named;
    found->width = word[0] == 'q' ? 2 : 1;
    if (named >= 0 || word[0] == 'r')
        found->first = number;
    else
        found->first = CORE_REGISTERS + (word[0] == 's' ? number / 2 : number * found->width);
    return found->first + found->width <= REGISTERS;
}

static struct instruction decode(const char *text) {
    struct instruction decoded = {.timing = TIMINGS};
    while (*decoded.timing->prefixes && starts_with(text, decoded.timing->prefixes) < 0)
        decoded.timing++;
    bool address = false, listed = false;
    const char *at = text + strcspn(text, " ");
    while (*at && decoded.count < MOST_OPERANDS) {
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789");
        struct operand found = {.address = address, .listed = listed};
        if (!length) {
            address |= at[0] == '[' && isalpha(at[1]); // Not a lane, such as d0[1].
            listed = *at == '{' || (listed && *at != '}');
            decoded.immediate |= *at == '#';
        } else if (read_register(at, length, &found)) {
            found.address |= decoded.timing->traits & LISTS && !listed && strchr(text, '{');
            found.early = found.address || decoded.shifted;
            decoded.registers[decoded.count++] = found;
        } else if (decoded.count && starts_with(at, "lsl lsr asr ror rrx") >= 0) {
            decoded.shifted = decoded.registers[decoded.count - 1].early = true;
        }
        at += length ? length : 1;
    }
    return decoded;
}

static bool writes(const struct instruction *decoded, int place) {
    const struct timing *timing = decoded->timing;
    return timing->traits & LOADS ? !decoded->registers[place].address : place < timing->results;
}

static bool reads(const struct instruction *decoded, int place) {
    unsigned traits = decoded->timing->traits;
    bool two_operands = decoded->count + decoded->immediate == 2;
    return !writes(decoded, place) || traits & KEEPS || (traits & UPDATES && two_operands);
}

// The first cycle in which the operand at `place` lets its instruction issue.
static int available(const struct pipeline *pipeline, const struct instruction *decoded,
                     int place) {
    const struct operand *operand = &decoded->registers[place];
    unsigned traits = decoded->timing->traits;
    if (traits & ACCUMULATES && (traits & KEEPS ? writes(decoded, place) : place == 3))
        return pipeline->addend[operand->first];
    int ready = pipeline->ready[operand->first];
    if (operand->width == 2) // Its halves are read in turn.
        ready = larger(ready, pipeline->ready[operand->first + 1] - 1);
    if (operand->early || traits & EARLY)
        return ready ? ready + 1 : 0;
    return traits & STORES ? ready - 1 : ready;
}

static int issue_cycles(const struct instruction *decoded) {
    const struct timing *timing = decoded->timing;
    if (timing->traits & LISTS) {
        int words = 0;
        for (const struct operand *r = decoded->registers; r < decoded->registers + decoded->count;
             r++)
            words += r->address ? 0 : r->first < CORE_REGISTERS ? 1 : 2;
        return larger(1, (words + 1) / 2);
    }
    int sized_by = timing->traits & VECTOR ? 0 : timing->traits & MULTIPLIES ? 1 : decoded->count;
    return timing->issue * (sized_by < decoded->count ? decoded->registers[sized_by].width : 1);
}

void issue(struct pipeline *pipeline, const char *text) {
    struct instruction decoded = decode(text);
    const struct timing *timing = decoded.timing;
    int earliest = 0, sources = 0;
    for (int place = 0; place < decoded.count; place++) {
        if (reads(&decoded, place)) {
            earliest = larger(earliest, available(pipeline, &decoded, place));
            sources++;
        }
    }
    bool simple = timing->traits & FOLLOWS && sources <= 1 && !decoded.shifted;
    bool paired = simple && pipeline->slot_free && earliest < pipeline->cycles;
    if (!paired)
        pipeline->cycles = larger(pipeline->cycles, earliest) + issue_cycles(&decoded);
    pipeline->slot_free = !paired && timing->traits & LEADS;

    int last = pipeline->cycles - 1;
    for (int place = 0; place < decoded.count; place++) {
        const struct operand *result = &decoded.registers[place];
        for (int half = 0; half < result->width && writes(&decoded, place); half++) {
            int ready = last + timing->latency + (result->width == 1 && timing->traits & VECTOR);
            int forwarded = timing->traits & MULTIPLIES ? last + VECTOR_FORWARDING - 1 : last + 1;
            pipeline->ready[result->first + half] = ready;
            pipeline->addend[result->first + half] =
                timing->traits & (MULTIPLIES | ACCUMULATES | EARLY) ? forwarded : ready;
        }
    }
}
