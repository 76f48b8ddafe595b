/* The basic operations of the energy budget study. */
#include "app.h"

extern const struct workload cw_point_add, cw_point_double;
extern const struct workload cw_point_multiply, cw_fixed_point_multiply;
extern const struct workload cw_aes_ecb, cw_aes_cbc, cw_aes_ctr, cw_aes_gcm, cw_aes_ccm;
extern const struct workload cw_sha256, cw_sha3_256;

static const struct workload *const workloads[] = {
    &cw_point_add, &cw_point_double, &cw_point_multiply, &cw_fixed_point_multiply,
    &cw_aes_ecb,   &cw_aes_cbc,      &cw_aes_ctr,        &cw_aes_gcm,
    &cw_aes_ccm,   &cw_sha256,       &cw_sha3_256,       NULL,
};

const struct app app = {.name = "budget", .workloads = workloads};
