/* ECDH and ECDSA for PSA. A public key is an uncompressed SEC 1 point. */
#include "curvesmith_group.h"
#include "curvesmith_psa_scheme.h"

static psa_status_t accept_private_key(uint8_t *key)
{
    return curvesmith_scalar_is_valid(key) ? PSA_SUCCESS : PSA_ERROR_INVALID_ARGUMENT;
}

static psa_status_t accept_public_key(const curvesmith_psa_core *core, const uint8_t *public_key)
{
    uint8_t point[CURVESMITH_PUBLIC_KEY_BYTES];
    curvesmith_status status = curvesmith_decode_point_on_core(
        &core->device, public_key, CURVESMITH_UNCOMPRESSED_BYTES, point);
    if (status == CURVESMITH_OK)
        status = curvesmith_check_subgroup(&core->device, point);
    return curvesmith_psa_status(status);
}

static psa_status_t derive(const curvesmith_psa_core *core, const uint8_t *key, uint8_t *public_key)
{
    const curvesmith_status status = curvesmith_public_key(&core->device, key, public_key + 1);
    public_key[0] = status == CURVESMITH_OK ? CURVESMITH_PSA_UNCOMPRESSED : 0;
    return curvesmith_psa_status(status);
}

/* PSA's ECDH is SEC 1's primitive without the cofactor. */
static psa_status_t agree(const curvesmith_psa_core *core, const uint8_t *key, const uint8_t *peer,
                          uint8_t *secret)
{
    if (peer[0] != CURVESMITH_PSA_UNCOMPRESSED)
        return PSA_ERROR_INVALID_ARGUMENT;
    return curvesmith_psa_status(curvesmith_ecdh(&core->device, key, peer + 1, secret));
}

static int signs_with(psa_algorithm_t alg, int is_message)
{
    return !is_message && PSA_ALG_IS_ECDSA(alg);
}

/* The hash of RFC 6979, and its first failure. */
typedef struct {
    psa_algorithm_t alg;
    psa_status_t status;
} hashing;

static int compute_hash(void *context, const uint8_t *data, size_t size, uint8_t *digest)
{
    hashing *const with = context;
    size_t length;
    if (with->status == PSA_SUCCESS)
        with->status =
            psa_hash_compute(with->alg, data, size, digest, PSA_HASH_LENGTH(with->alg), &length);
    return with->status != PSA_SUCCESS;
}

static psa_status_t sign(const curvesmith_psa_core *core, const uint8_t *key, psa_algorithm_t alg,
                         const uint8_t *digest, size_t size, uint8_t *signature)
{
    hashing with = {PSA_ALG_SIGN_GET_HASH(alg), PSA_SUCCESS};
    const curvesmith_hash hash = {compute_hash, &with, PSA_HASH_LENGTH(with.alg),
                                  PSA_HASH_BLOCK_LENGTH(with.alg)};
    const curvesmith_sign_options options = {
        .deterministic = PSA_ALG_ECDSA_IS_DETERMINISTIC(alg) ? &hash : NULL,
        .check = core->check_signatures};

    const curvesmith_status status =
        curvesmith_ecdsa_sign(&core->device, key, digest, size, &options, signature);
    return with.status != PSA_SUCCESS ? with.status : curvesmith_psa_status(status);
}

#if CURVESMITH_CAN_VERIFY
static psa_status_t verify(const curvesmith_psa_core *core, const uint8_t *public_key,
                           const uint8_t *digest, size_t size, const uint8_t *signature)
{
    if (public_key[0] != CURVESMITH_PSA_UNCOMPRESSED)
        return PSA_ERROR_INVALID_ARGUMENT;
    return curvesmith_psa_status(
        curvesmith_ecdsa_verify(&core->device, public_key + 1, digest, size, signature));
}
#endif

const curvesmith_psa_tasks curvesmith_psa_scheme = {
    .public_key_bytes = CURVESMITH_UNCOMPRESSED_BYTES,
    .accept_private_key = accept_private_key,
    .accept_public_key = accept_public_key,
    .derive = derive,
    .agree = agree,
    .sign = sign,
#if CURVESMITH_CAN_VERIFY
    .verify = verify,
#endif
    .signs_with = signs_with,
};
