/* Makes Mbed TLS 3.6 call this driver. It goes into that library's psa_crypto.c, straight after
 * the two lines that include psa_crypto_driver_wrappers*.h. mbedtls.cmake does that on a copy.
 *
 * Mbed TLS generates its calls from a driver's description only for key import and export. So each
 * function here stands in for one of its wrappers: it asks the driver, and on "not supported" goes
 * on to whatever had the wrapper's name before. That may be another core's stand-in, so any number
 * of cores can be included, and the last is asked first.
 */
#ifndef CURVESMITH_MBEDTLS_H
#define CURVESMITH_MBEDTLS_H

#if MBEDTLS_VERSION_NUMBER < 0x03060100 || MBEDTLS_VERSION_NUMBER >= 0x03070000
#error "curvesmith_mbedtls.h is for Mbed TLS 3.6, from 3.6.1 on"
#endif

#include "curvesmith_psa.h"

#if CURVESMITH_KEY_SLOTS
#include "curvesmith_mbedtls_slots.h"
#define CURVESMITH_TRY_SLOTS(entry, ...)                                                           \
    if (curvesmith_opaque_holds(attributes))                                                       \
    return curvesmith_opaque_##entry(__VA_ARGS__)
#else
#define CURVESMITH_TRY_SLOTS(entry, ...) (void)0
#endif

#define CURVESMITH_ASK_FIRST(entry, ...)                                                           \
    CURVESMITH_TRY_SLOTS(entry, __VA_ARGS__);                                                      \
    const psa_status_t status = curvesmith_transparent_##entry(__VA_ARGS__);                       \
    return status != PSA_ERROR_NOT_SUPPORTED ? status : psa_driver_wrapper_##entry(__VA_ARGS__)

static inline psa_status_t
curvesmith_wrapper_import_key(const psa_key_attributes_t *attributes,
                              const uint8_t *data, size_t data_length,
                              uint8_t *key, size_t key_size, size_t *key_length, size_t *bits)
{
    CURVESMITH_ASK_FIRST(import_key, attributes, data, data_length, key, key_size, key_length,
                         bits);
}

/* The PSA core has already refused custom parameters for an elliptic curve. */
static inline psa_status_t
curvesmith_wrapper_generate_key(const psa_key_attributes_t *attributes,
                                const psa_custom_key_parameters_t *custom,
                                const uint8_t *custom_data, size_t custom_length,
                                uint8_t *key, size_t key_size, size_t *key_length)
{
    CURVESMITH_TRY_SLOTS(generate_key, attributes, key, key_size, key_length);
    const psa_status_t status =
        curvesmith_transparent_generate_key(attributes, key, key_size, key_length);
    if (status != PSA_ERROR_NOT_SUPPORTED)
        return status;
    return psa_driver_wrapper_generate_key(attributes, custom, custom_data, custom_length, key,
                                           key_size, key_length);
}

static inline psa_status_t
curvesmith_wrapper_export_public_key(const psa_key_attributes_t *attributes,
                                     const uint8_t *key, size_t key_length,
                                     uint8_t *data, size_t data_size, size_t *data_length)
{
    CURVESMITH_ASK_FIRST(export_public_key, attributes, key, key_length, data, data_size,
                         data_length);
}

static inline psa_status_t
curvesmith_wrapper_key_agreement(const psa_key_attributes_t *attributes,
                                 const uint8_t *key, size_t key_length, psa_algorithm_t alg,
                                 const uint8_t *peer, size_t peer_length,
                                 uint8_t *secret, size_t secret_size, size_t *secret_length)
{
    CURVESMITH_ASK_FIRST(key_agreement, attributes, key, key_length, alg, peer, peer_length,
                         secret, secret_size, secret_length);
}

static inline psa_status_t
curvesmith_wrapper_sign_hash(const psa_key_attributes_t *attributes,
                             const uint8_t *key, size_t key_length, psa_algorithm_t alg,
                             const uint8_t *hash, size_t hash_length,
                             uint8_t *signature, size_t signature_size, size_t *signature_length)
{
    CURVESMITH_ASK_FIRST(sign_hash, attributes, key, key_length, alg, hash, hash_length, signature,
                         signature_size, signature_length);
}

static inline psa_status_t
curvesmith_wrapper_verify_hash(const psa_key_attributes_t *attributes,
                               const uint8_t *key, size_t key_length, psa_algorithm_t alg,
                               const uint8_t *hash, size_t hash_length,
                               const uint8_t *signature, size_t signature_length)
{
    CURVESMITH_ASK_FIRST(verify_hash, attributes, key, key_length, alg, hash, hash_length,
                         signature, signature_length);
}

/* There is no stand-in for messages. Mbed TLS 3.6 hashes one for ECDSA and comes here, and it
 * refuses PSA_ALG_PURE_EDDSA before it asks any driver. */

#undef psa_driver_wrapper_import_key
#undef psa_driver_wrapper_generate_key
#undef psa_driver_wrapper_export_public_key
#undef psa_driver_wrapper_key_agreement
#undef psa_driver_wrapper_sign_hash
#undef psa_driver_wrapper_verify_hash
#define psa_driver_wrapper_import_key curvesmith_wrapper_import_key
#define psa_driver_wrapper_generate_key curvesmith_wrapper_generate_key
#define psa_driver_wrapper_export_public_key curvesmith_wrapper_export_public_key
#define psa_driver_wrapper_key_agreement curvesmith_wrapper_key_agreement
#define psa_driver_wrapper_sign_hash curvesmith_wrapper_sign_hash
#define psa_driver_wrapper_verify_hash curvesmith_wrapper_verify_hash

#endif
