/* What the programs of checks have in common. Each runs the check that its first argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "psa/crypto.h"

#define CHECK(truth)                                                                               \
    ((truth) ? (void)0 : (printf("line %d: %s\n", __LINE__, #truth), exit(1)))
#define OK(call) CHECK((call) == PSA_SUCCESS)
#define RUN(name, ...) if (!strcmp(arguments[1], #name)) return name(__VA_ARGS__), 0

#define ECDSA PSA_ALG_ECDSA(PSA_ALG_SHA_256)
#define RFC_6979 PSA_ALG_DETERMINISTIC_ECDSA(PSA_ALG_SHA_256)

static const uint8_t digest[32] = {1, 2, 3};
static uint8_t signature[200], octets[200];
static size_t signature_size, size;

static psa_status_t sign(psa_key_id_t key, psa_algorithm_t alg)
{
    return psa_sign_hash(key, alg, digest, 32, signature, sizeof signature, &signature_size);
}

static psa_status_t verify(psa_key_id_t key, psa_algorithm_t alg)
{
    return psa_verify_hash(key, alg, digest, 32, signature, signature_size);
}
