/* Arithmetic on secp256k1. Points are in SEC 1's uncompressed form, scalars big-endian.
 *
 * Mbed TLS keeps its point addition and doubling static, and its public calls add a field
 * inversion that would dwarf them. Including the source reaches them without patching it. */
#include <ecp.c>

#include "app.h"
#include "protocol.h"
#include "rng.h"

#define SCALAR_BYTES 32
#define POINT_BYTES  (1 + 2 * SCALAR_BYTES)

static mbedtls_ecp_group group;
static mbedtls_ecp_point p, q, r;
static mbedtls_mpi scalar, scratch[4];

static int load_group(void) {
    if (group.id == MBEDTLS_ECP_DP_SECP256K1)
        return 0;
    mbedtls_ecp_group_init(&group);
    mbedtls_ecp_point_init(&p);
    mbedtls_ecp_point_init(&q);
    mbedtls_ecp_point_init(&r);
    mbedtls_mpi_init(&scalar);
    mpi_init_many(scratch, sizeof scratch / sizeof *scratch);
    return mbedtls_ecp_group_load(&group, MBEDTLS_ECP_DP_SECP256K1);
}

static int take_point(mbedtls_ecp_point *point) {
    uint8_t bytes[POINT_BYTES];
    size_t count;
    if (!protocol_take_bytes(bytes, sizeof bytes, &count))
        return PROTOCOL_BAD_ARGUMENT;
    return mbedtls_ecp_point_read_binary(&group, point, bytes, count);
}

static int take_scalar(void) {
    uint8_t bytes[SCALAR_BYTES];
    size_t count;
    if (!protocol_take_bytes(bytes, sizeof bytes, &count))
        return PROTOCOL_BAD_ARGUMENT;
    return mbedtls_mpi_read_binary(&scalar, bytes, count);
}

/* Within a multiplication Z is as wide as the field. With Z = 1, some products would be free. */
static int prepare_double(void) {
    int status = load_group();
    status = status ? status : take_point(&p);
    return status ? status : ecp_randomize_jac(&group, &p, rng_fill, NULL);
}

static int prepare_add(void) {
    int status = prepare_double();
    return status ? status : take_point(&q);
}

static int prepare_fixed_multiply(void) {
    int status = load_group();
    return status ? status : take_scalar();
}

static int prepare_multiply(void) {
    int status = prepare_fixed_multiply();
    return status ? status : take_point(&p);
}

static int run_add(void) {
    return ecp_add_mixed(&group, &r, &p, &q, scratch);
}

static int run_double(void) {
    return ecp_double_jac(&group, &r, &p, scratch);
}

static int run_multiply(void) {
    return mbedtls_ecp_mul(&group, &r, &scalar, &p, rng_fill, NULL);
}

static int run_fixed_multiply(void) {
    return mbedtls_ecp_mul(&group, &r, &scalar, &group.G, rng_fill, NULL);
}

static int affine_result(void) {
    uint8_t bytes[POINT_BYTES];
    size_t count;
    int status = mbedtls_ecp_point_write_binary(&group, &r, MBEDTLS_ECP_PF_UNCOMPRESSED, &count,
                                                bytes, sizeof bytes);
    if (status == 0)
        protocol_put_bytes("output", bytes, count);
    return status;
}

static int jacobian_result(void) {
    int status = ecp_normalize_jac(&group, &r);
    return status ? status : affine_result();
}

const struct workload cw_point_add = {"point-add", prepare_add, run_add, jacobian_result};
const struct workload cw_point_double = {"point-double", prepare_double, run_double,
                                         jacobian_result};
const struct workload cw_point_multiply = {"point-multiply", prepare_multiply, run_multiply,
                                           affine_result};
const struct workload cw_fixed_point_multiply = {"fixed-point-multiply", prepare_fixed_multiply,
                                                 run_fixed_multiply, affine_result};
