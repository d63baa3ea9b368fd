/* For the PSA driver: what differs between kinds of curve. */
#ifndef CURVESMITH_PSA_SCHEME_H
#define CURVESMITH_PSA_SCHEME_H

#include "curvesmith_curve.h"
#include "curvesmith_psa.h"

/* The tasks of one kind of curve. A task that the core cannot do is NULL. Keys are in PSA's export
 * format, every size has been checked, and a function that takes the core has its lock. */
typedef struct {
    size_t public_key_bytes;
    /* Refuse a private key, or put it in its canonical form. NULL if every string is one. */
    psa_status_t (*accept_private_key)(uint8_t *key);
    /* NULL if every string is accepted, to be judged when it is used. */
    psa_status_t (*accept_public_key)(const curvesmith_psa_core *core, const uint8_t *public_key);
    psa_status_t (*derive)(const curvesmith_psa_core *core, const uint8_t *key,
                           uint8_t *public_key);
    psa_status_t (*agree)(const curvesmith_psa_core *core, const uint8_t *key, const uint8_t *peer,
                          uint8_t *secret);
    psa_status_t (*sign)(const curvesmith_psa_core *core, const uint8_t *key, psa_algorithm_t alg,
                         const uint8_t *input, size_t size, uint8_t *signature);
    psa_status_t (*verify)(const curvesmith_psa_core *core, const uint8_t *public_key,
                           const uint8_t *input, size_t size, const uint8_t *signature);
    /* Whether those two serve an algorithm, where their input is a message or else a hash. */
    int (*signs_with)(psa_algorithm_t alg, int is_message);
} curvesmith_psa_tasks;

extern const curvesmith_psa_tasks curvesmith_psa_scheme;

#define CURVESMITH_PSA_UNCOMPRESSED 4u /* a SEC 1 point's first byte */

/* Take the attached core's lock, and give the core unless `core` is NULL. If that succeeds, release
 * it again, which returns `status`. */
psa_status_t curvesmith_psa_acquire(const curvesmith_psa_core **core);
psa_status_t curvesmith_psa_release(psa_status_t status);

psa_status_t curvesmith_psa_status(curvesmith_status status);

#endif
