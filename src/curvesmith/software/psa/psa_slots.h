/* An opaque PSA driver for the core's key slots. A key's lifetime names its slot:
 *
 *     psa_set_key_lifetime(&attributes, CURVESMITH_PSA_LIFETIME(0));
 *     psa_generate_key(&attributes, &key);
 *
 * The key's usage flags become the slot's uses. PSA keeps only the public half. The statuses are
 * those of curvesmith_psa.h, and:
 *
 *   PSA_ERROR_ALREADY_EXISTS  Another PSA key has the slot. Destroy that one first.
 *   PSA_ERROR_DOES_NOT_EXIST  The slot is empty: a reset, the zeroize pin or a fault erased it, or
 *                             the key manager offered no key.
 *   PSA_ERROR_NOT_SUPPORTED   Not a volatile key pair on this curve, or deterministic ECDSA.
 *
 * Do not change a slot through curvesmith_key_slots.h while a PSA key has it.
 */
#ifndef CURVESMITH_PSA_SLOTS_H
#define CURVESMITH_PSA_SLOTS_H

#include "curvesmith_protocols.h"
#include "curvesmith_psa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Slot 0's location. Part of the core's ID keeps two cores' locations apart. */
#define CURVESMITH_PSA_LOCATION (PSA_KEY_LOCATION_VENDOR_FLAG | (CURVESMITH_ID & 0x7fffu) << 8)
#define CURVESMITH_PSA_LIFETIME(slot)                                                              \
    PSA_KEY_LIFETIME_FROM_PERSISTENCE_AND_LOCATION(PSA_KEY_PERSISTENCE_VOLATILE,                   \
                                                   CURVESMITH_PSA_LOCATION + (slot))

/* Import these bytes, and the slot takes the key and the uses that the key manager offers. */
#define CURVESMITH_PSA_KEY_MANAGER ((const uint8_t *)"key manager")
#define CURVESMITH_PSA_KEY_MANAGER_BYTES 11

/* ---- The entry points. Each is for a key of which curvesmith_opaque_holds() is true. ---- */

#define CURVESMITH_OPAQUE_KEY_BYTES (CURVESMITH_UNCOMPRESSED_BYTES + 4)

int curvesmith_opaque_holds(const psa_key_attributes_t *attributes);

psa_status_t curvesmith_opaque_import_key(const psa_key_attributes_t *attributes,
                                          const uint8_t *data, size_t data_length,
                                          uint8_t *key, size_t key_size, size_t *key_length,
                                          size_t *bits);

psa_status_t curvesmith_opaque_generate_key(const psa_key_attributes_t *attributes,
                                            uint8_t *key, size_t key_size, size_t *key_length);

psa_status_t curvesmith_opaque_export_public_key(const psa_key_attributes_t *attributes,
                                                 const uint8_t *key, size_t key_length,
                                                 uint8_t *data, size_t data_size,
                                                 size_t *data_length);

/* PSA wants the secret whole, so the CPU joins a masked core's two shares. With a NULL `key`,
 * it uses whichever key the slot has. */
psa_status_t curvesmith_opaque_key_agreement(const psa_key_attributes_t *attributes,
                                             const uint8_t *key, size_t key_length,
                                             psa_algorithm_t alg,
                                             const uint8_t *peer, size_t peer_length,
                                             uint8_t *secret, size_t secret_size,
                                             size_t *secret_length);

psa_status_t curvesmith_opaque_sign_hash(const psa_key_attributes_t *attributes,
                                         const uint8_t *key, size_t key_length, psa_algorithm_t alg,
                                         const uint8_t *hash, size_t hash_length,
                                         uint8_t *signature, size_t signature_size,
                                         size_t *signature_length);

psa_status_t curvesmith_opaque_verify_hash(const psa_key_attributes_t *attributes,
                                           const uint8_t *key, size_t key_length,
                                           psa_algorithm_t alg,
                                           const uint8_t *hash, size_t hash_length,
                                           const uint8_t *signature, size_t signature_length);

/* Erase the key's slot. If that fails, the key stays until the slot's next key replaces it or
 * curvesmith_opaque_free() erases it. */
psa_status_t curvesmith_opaque_destroy_key(const psa_key_attributes_t *attributes);

/* Destroy every key, as PSA shuts down. */
void curvesmith_opaque_free(void);

#ifdef __cplusplus
}
#endif

#endif
