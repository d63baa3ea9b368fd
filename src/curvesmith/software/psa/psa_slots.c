/* The opaque entry points. The buffer that PSA keeps for a key has its public half and its serial. */
#include "curvesmith_psa_slots.h"
#include "curvesmith_key_slots.h"
#include "curvesmith_psa_scheme.h"
#include "curvesmith_secrets.h"

#define KEY_PAIR PSA_KEY_TYPE_ECC_KEY_PAIR(CURVESMITH_PSA_FAMILY)
#define SIGNING (PSA_KEY_USAGE_SIGN_HASH | PSA_KEY_USAGE_SIGN_MESSAGE)
#define POINT CURVESMITH_UNCOMPRESSED_BYTES

/* This outlasts a reset of the core, and the core's lock guards it. */
static struct {
    enum { EMPTY, TAKEN, LEFT_BEHIND } state; /* the last if its erasure failed */
    /* Another thread may still be using a key that is destroyed, and must not get the next. */
    uint32_t serial;
} slots[CURVESMITH_KEY_SLOTS];

static uint32_t slot_of(const psa_key_attributes_t *attributes)
{
    const psa_key_lifetime_t lifetime = psa_get_key_lifetime(attributes);
    return PSA_KEY_LIFETIME_GET_LOCATION(lifetime) - CURVESMITH_PSA_LOCATION;
}

int curvesmith_opaque_holds(const psa_key_attributes_t *attributes)
{
    return slot_of(attributes) < CURVESMITH_KEY_SLOTS;
}

static psa_status_t status_of(curvesmith_status status)
{
    return status == CURVESMITH_NO_KEY ? PSA_ERROR_DOES_NOT_EXIST : curvesmith_psa_status(status);
}

/* ---- A key's life ---- */

/* With no `data`, the core generates the key. */
static curvesmith_status fill_slot(const curvesmith_device *device, unsigned slot, unsigned uses,
                                   const uint8_t *data, size_t data_length, uint8_t *public_key)
{
    if (!data)
        return curvesmith_key_generate(device, slot, uses, public_key);
    if (data_length == CURVESMITH_PRIVATE_KEY_BYTES)
        return curvesmith_key_write(device, slot, uses, data, NULL, public_key);
    if (data_length == CURVESMITH_PSA_KEY_MANAGER_BYTES &&
        curvesmith_bytes_are_equal(data, CURVESMITH_PSA_KEY_MANAGER, data_length))
        return curvesmith_key_load(device, slot, public_key);
    return CURVESMITH_ERROR_ARGUMENT;
}

static psa_status_t create(const psa_key_attributes_t *attributes, const uint8_t *data,
                           size_t data_length, uint8_t *key, size_t key_size, size_t *key_length)
{
    const unsigned slot = (unsigned)slot_of(attributes);
    const size_t bits = psa_get_key_bits(attributes);
    const psa_key_usage_t usage = psa_get_key_usage_flags(attributes);
    const unsigned uses = (usage & SIGNING ? CURVESMITH_KEY_SIGNS : 0) |
                          (usage & PSA_KEY_USAGE_DERIVE ? CURVESMITH_KEY_AGREES : 0);
    const curvesmith_psa_core *core;

    if (psa_get_key_type(attributes) != KEY_PAIR || (bits && bits != CURVESMITH_PSA_BITS) ||
        !PSA_KEY_LIFETIME_IS_VOLATILE(psa_get_key_lifetime(attributes)))
        return PSA_ERROR_NOT_SUPPORTED;
    if (key_size < CURVESMITH_OPAQUE_KEY_BYTES)
        return PSA_ERROR_BUFFER_TOO_SMALL;
    psa_status_t status = curvesmith_psa_acquire(&core);
    if (status != PSA_SUCCESS)
        return status;
    if (slots[slot].state == TAKEN)
        return curvesmith_psa_release(PSA_ERROR_ALREADY_EXISTS);

    status = status_of(fill_slot(&core->device, slot, uses, data, data_length, key + 1));
    if (status == PSA_SUCCESS) {
        slots[slot].state = TAKEN;
        slots[slot].serial++;
        curvesmith_copy(key + POINT, (const uint8_t *)&slots[slot].serial, sizeof(uint32_t));
        key[0] = CURVESMITH_PSA_UNCOMPRESSED;
        *key_length = CURVESMITH_OPAQUE_KEY_BYTES;
    }
    return curvesmith_psa_release(status);
}

psa_status_t curvesmith_opaque_import_key(const psa_key_attributes_t *attributes,
                                          const uint8_t *data, size_t data_length,
                                          uint8_t *key, size_t key_size, size_t *key_length,
                                          size_t *bits)
{
    if (!data)
        return PSA_ERROR_INVALID_ARGUMENT;
    *bits = CURVESMITH_PSA_BITS;
    return create(attributes, data, data_length, key, key_size, key_length);
}

psa_status_t curvesmith_opaque_generate_key(const psa_key_attributes_t *attributes,
                                            uint8_t *key, size_t key_size, size_t *key_length)
{
    return create(attributes, NULL, 0, key, key_size, key_length);
}

static psa_status_t erase(unsigned slot)
{
    const curvesmith_psa_core *core;
    psa_status_t status = curvesmith_psa_acquire(&core);
    slots[slot].state = LEFT_BEHIND;
    if (status != PSA_SUCCESS)
        return status;
    status = status_of(curvesmith_key_erase(&core->device, slot));
    if (status == PSA_SUCCESS)
        slots[slot].state = EMPTY;
    return curvesmith_psa_release(status);
}

psa_status_t curvesmith_opaque_destroy_key(const psa_key_attributes_t *attributes)
{
    return erase((unsigned)slot_of(attributes));
}

void curvesmith_opaque_free(void)
{
    for (unsigned slot = 0; slot < CURVESMITH_KEY_SLOTS; slot++)
        if (slots[slot].state != EMPTY)
            (void)erase(slot); /* PSA has no way to report it */
}

/* ---- Using a key ---- */

/* Acquire the core, if the slot still has this key. */
static psa_status_t acquire_for(unsigned slot, const uint8_t *key, const curvesmith_psa_core **core)
{
    const uint8_t *const serial = (const uint8_t *)&slots[slot].serial;
    const psa_status_t status = curvesmith_psa_acquire(core);
    if (status != PSA_SUCCESS)
        return status;
    if (slots[slot].state != TAKEN ||
        (key && !curvesmith_bytes_are_equal(key + POINT, serial, sizeof(uint32_t))))
        return curvesmith_psa_release(PSA_ERROR_DOES_NOT_EXIST);
    return PSA_SUCCESS;
}

psa_status_t curvesmith_opaque_export_public_key(const psa_key_attributes_t *attributes,
                                                 const uint8_t *key, size_t key_length,
                                                 uint8_t *data, size_t data_size,
                                                 size_t *data_length)
{
    (void)attributes;
    (void)key_length;
    if (data_size < POINT)
        return PSA_ERROR_BUFFER_TOO_SMALL;
    curvesmith_copy(data, key, POINT);
    *data_length = POINT;
    return PSA_SUCCESS;
}

psa_status_t curvesmith_opaque_key_agreement(const psa_key_attributes_t *attributes,
                                             const uint8_t *key, size_t key_length,
                                             psa_algorithm_t alg,
                                             const uint8_t *peer, size_t peer_length,
                                             uint8_t *secret, size_t secret_size,
                                             size_t *secret_length)
{
    uint8_t shares[2 * CURVESMITH_SECRET_BYTES];
    const curvesmith_psa_core *core;

    (void)key_length;
    if (!PSA_ALG_IS_ECDH(alg))
        return PSA_ERROR_NOT_SUPPORTED;
    if (peer_length != POINT || peer[0] != CURVESMITH_PSA_UNCOMPRESSED)
        return PSA_ERROR_INVALID_ARGUMENT;
    if (secret_size < CURVESMITH_SECRET_BYTES)
        return PSA_ERROR_BUFFER_TOO_SMALL;
    const unsigned slot = (unsigned)slot_of(attributes);
    psa_status_t status = acquire_for(slot, key, &core);
    if (status != PSA_SUCCESS)
        return status;

    status = status_of(curvesmith_key_agree(&core->device, slot, peer + 1, shares));
    curvesmith_join_shares(shares, secret);
    *secret_length = status == PSA_SUCCESS ? CURVESMITH_SECRET_BYTES : 0;
    return curvesmith_psa_release(status);
}

psa_status_t curvesmith_opaque_sign_hash(const psa_key_attributes_t *attributes,
                                         const uint8_t *key, size_t key_length, psa_algorithm_t alg,
                                         const uint8_t *hash, size_t hash_length,
                                         uint8_t *signature, size_t signature_size,
                                         size_t *signature_length)
{
    const curvesmith_psa_core *core;

    (void)key_length;
    if (!PSA_ALG_IS_RANDOMIZED_ECDSA(alg)) /* the core draws the nonce */
        return PSA_ERROR_NOT_SUPPORTED;
    if (signature_size < CURVESMITH_SIGNATURE_BYTES)
        return PSA_ERROR_BUFFER_TOO_SMALL;
    const unsigned slot = (unsigned)slot_of(attributes);
    psa_status_t status = acquire_for(slot, key, &core);
    if (status != PSA_SUCCESS)
        return status;

    status = status_of(curvesmith_key_sign(&core->device, slot, hash, hash_length, signature));
    if (status == PSA_SUCCESS && core->check_signatures &&
        curvesmith_psa_scheme.verify(core, key, hash, hash_length, signature) != PSA_SUCCESS) {
        curvesmith_wipe(signature, CURVESMITH_SIGNATURE_BYTES);
        status = PSA_ERROR_CORRUPTION_DETECTED;
    }
    *signature_length = status == PSA_SUCCESS ? CURVESMITH_SIGNATURE_BYTES : 0;
    return curvesmith_psa_release(status);
}

psa_status_t curvesmith_opaque_verify_hash(const psa_key_attributes_t *attributes,
                                           const uint8_t *key, size_t key_length,
                                           psa_algorithm_t alg,
                                           const uint8_t *hash, size_t hash_length,
                                           const uint8_t *signature, size_t signature_length)
{
    psa_key_attributes_t public_half = psa_key_attributes_init();
    (void)key_length;
    psa_set_key_type(&public_half, PSA_KEY_TYPE_ECC_PUBLIC_KEY(CURVESMITH_PSA_FAMILY));
    psa_set_key_bits(&public_half, psa_get_key_bits(attributes));
    return curvesmith_transparent_verify_hash(&public_half, key, POINT, alg, hash, hash_length,
                                              signature, signature_length);
}
