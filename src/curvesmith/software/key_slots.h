/* Private keys that stay in the core, in slots 0 to CURVESMITH_KEY_SLOTS - 1. Nothing reads one.
 *
 * Keys, digests and signatures are as in curvesmith_protocols.h. Every call zeroizes the core's
 * working values before it returns, which leaves the slots alone. A reset, the zeroize pin and a
 * detected fault empty them all. Outputs are zeroed unless the status is CURVESMITH_OK.
 *
 *   CURVESMITH_NO_KEY        The slot is empty, its key is not for this use, or none was offered.
 *   CURVESMITH_ERROR_RANDOM  The entropy port timed out, or is stuck.
 */
#ifndef CURVESMITH_KEY_SLOTS_H
#define CURVESMITH_KEY_SLOTS_H

#include "curvesmith_protocols.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a key may be used for. It may have both, and they never change. */
#define CURVESMITH_KEY_SIGNS 1u
#define CURVESMITH_KEY_AGREES 2u

/* ---- A new key replaces the slot's old one. If the core refuses it, the slot is left empty. ---- */

curvesmith_status curvesmith_key_generate(const curvesmith_device *device, unsigned slot,
                                          unsigned uses,
                                          uint8_t public_key[CURVESMITH_PUBLIC_KEY_BYTES]);

/* In a masked core the key is `private_key` + `mask` modulo the order, and each must be below it.
 * `mask` may be NULL, and in any other core it must be. */
curvesmith_status curvesmith_key_write(const curvesmith_device *device, unsigned slot, unsigned uses,
                                       const uint8_t private_key[CURVESMITH_PRIVATE_KEY_BYTES],
                                       const uint8_t *mask,
                                       uint8_t public_key[CURVESMITH_PUBLIC_KEY_BYTES]);

/* Take the key that the key manager offers, with the uses that it gives. */
curvesmith_status curvesmith_key_load(const curvesmith_device *device, unsigned slot,
                                      uint8_t public_key[CURVESMITH_PUBLIC_KEY_BYTES]);

curvesmith_status curvesmith_key_erase(const curvesmith_device *device, unsigned slot);

/* ---- Using a key ---- */

curvesmith_status curvesmith_key_public(const curvesmith_device *device, unsigned slot,
                                        uint8_t public_key[CURVESMITH_PUBLIC_KEY_BYTES]);

/* The nonce comes from the entropy port. */
curvesmith_status curvesmith_key_sign(const curvesmith_device *device, unsigned slot,
                                      const uint8_t *digest, size_t digest_size,
                                      uint8_t signature[CURVESMITH_SIGNATURE_BYTES]);

/* ECDH. The secret is the sum of the two halves of `shares`, in the curve's field: modulo its prime,
 * or their exclusive or. Unless the core is masked, the second is 0. */
curvesmith_status curvesmith_key_agree(const curvesmith_device *device, unsigned slot,
                                       const uint8_t peer[CURVESMITH_PUBLIC_KEY_BYTES],
                                       uint8_t shares[2 * CURVESMITH_SECRET_BYTES]);

/* Add those halves on the CPU, for a caller that needs the secret whole, and then wipe them. */
void curvesmith_join_shares(uint8_t shares[2 * CURVESMITH_SECRET_BYTES],
                            uint8_t secret[CURVESMITH_SECRET_BYTES]);

#ifdef __cplusplus
}
#endif

#endif
