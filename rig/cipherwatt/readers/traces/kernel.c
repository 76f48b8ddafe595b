/* Rows of plain decimal numbers to columns of doubles. kernel.py compiles and calls it.
 * It declines whatever it cannot read exactly, and leaves that block to the general parsers. */
#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if FLT_EVAL_METHOD != 0
#error "Arithmetic that is wider than a double would round twice."
#endif

#define DECLINED            (-1)
#define MAX_DIGITS          19 /* More could overflow 64 bits. */
#define MAX_EXPONENT_DIGITS 3

/* An integer and a power of ten within these limits are exact as doubles, so one multiplication
 * or division rounds the number correctly. This is known as Clinger's fast path. */
#define MAX_INTEGER (UINT64_C(1) << DBL_MANT_DIG)
#define MAX_POWER   22

static const double POWERS[MAX_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                             1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                             1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Appends the digits at the cursor to `integer`, and returns how many there were. */
static inline ptrdiff_t take_digits(const char **cursor, uint64_t *integer) {
    const char *start = *cursor;
    for (uint64_t digit; (digit = (uint64_t)(unsigned char)**cursor - '0') < 10; ++*cursor)
        *integer = *integer * 10 + digit;
    return *cursor - start;
}

/* Returns whether it was a minus. */
static inline bool take_sign(const char **cursor) {
    bool negative = **cursor == '-';
    if (negative || **cursor == '+')
        ++*cursor;
    return negative;
}

static inline bool take_number(const char **cursor, char decimal, double *value) {
    bool negative = false;
    if (**cursor < '0') {
        while (**cursor == ' ')
            ++*cursor;
        negative = take_sign(cursor);
    }
    uint64_t integer = 0;
    ptrdiff_t whole = take_digits(cursor, &integer), decimals = 0;
    if (**cursor == decimal) {
        ++*cursor;
        decimals = take_digits(cursor, &integer);
    }
    if (whole + decimals == 0 || whole + decimals > MAX_DIGITS || integer > MAX_INTEGER)
        return false;
    double size = (double)(int64_t)integer;
    if (**cursor == 'e' || **cursor == 'E') {
        ++*cursor;
        bool shrinks = take_sign(cursor);
        uint64_t exponent = 0;
        ptrdiff_t digits = take_digits(cursor, &exponent);
        if (digits == 0 || digits > MAX_EXPONENT_DIGITS)
            return false;
        decimals += shrinks ? (ptrdiff_t)exponent : -(ptrdiff_t)exponent;
        if (decimals < -MAX_POWER || decimals > MAX_POWER)
            return false;
    }
    size = decimals < 0 ? size * POWERS[-decimals] : size / POWERS[decimals];
    *value = negative ? -size : size;
    return true;
}

static inline void skip_cell(const char **cursor, char separator) {
    while (**cursor != separator && **cursor != '\n' && **cursor != '\r' && **cursor != '"')
        ++*cursor;
}

/* Every scan stops at a line feed, so the one that ends `text` keeps them all inside it. */
ptrdiff_t count_rows(const char *text, size_t length) {
    if (length == 0 || text[length - 1] != '\n')
        return DECLINED;
    ptrdiff_t rows = 0;
    size_t at = 0;
    /* A fixed run that is summed in a byte is what compilers vectorise best. */
    for (; at + 128 <= length; at += 128) {
        uint8_t in_run = 0;
        for (size_t i = 0; i < 128; i++)
            in_run += text[at + i] == '\n';
        rows += in_run;
    }
    for (; at < length; at++)
        rows += text[at] == '\n';
    return rows;
}

/* `rows` is what count_rows gave. Each of the `width` columns has room for that many values, or is
 * NULL to be passed over. Returns false, with the columns spoilt, if any row is not plain. */
bool parse_rows(const char *text, size_t rows, char separator, char decimal, double *const *columns,
                size_t width) {
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0;;) {
            if (!columns[column])
                skip_cell(&text, separator);
            else if (!take_number(&text, decimal, &columns[column][row]))
                return false;
            if (++column == width)
                break;
            if (*text++ != separator)
                return false;
        }
        if (*text == '\r')
            text++;
        if (*text++ != '\n')
            return false;
    }
    return true;
}
