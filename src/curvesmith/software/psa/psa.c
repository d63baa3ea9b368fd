/* The entry points. They say whether a request is ours, check its sizes, and take the lock. */
#include "curvesmith_psa_scheme.h"
#include "curvesmith_secrets.h"

#define SCHEME curvesmith_psa_scheme
#define KEY_BYTES CURVESMITH_PRIVATE_KEY_BYTES
#define SIGNATURE_BYTES (2 * KEY_BYTES)
#define KEY_PAIR PSA_KEY_TYPE_ECC_KEY_PAIR(CURVESMITH_PSA_FAMILY)
#define PUBLIC_KEY PSA_KEY_TYPE_ECC_PUBLIC_KEY(CURVESMITH_PSA_FAMILY)
#define MOST_DRAWS 128 /* about half of all candidates are in range, at worst */

/* ---- The core. An entry point has no context, so this is the driver's one global. ---- */

static curvesmith_psa_core attached;

static int psa_random(void *context, uint8_t *bytes, size_t size)
{
    (void)context;
    return psa_generate_random(bytes, size) != PSA_SUCCESS;
}

psa_status_t curvesmith_psa_attach(const curvesmith_psa_core *core)
{
    attached.device.read = NULL;
    if (!core || !core->lock != !core->unlock)
        return PSA_ERROR_INVALID_ARGUMENT;
    if (core->check_signatures && SCHEME.sign && !SCHEME.verify)
        return PSA_ERROR_NOT_SUPPORTED;
    const curvesmith_status status = curvesmith_init(&core->device);
    if (status == CURVESMITH_OK) {
        attached = *core;
        if (!attached.device.random)
            attached.device.random = psa_random;
    }
    return curvesmith_psa_status(status);
}

psa_status_t curvesmith_psa_acquire(const curvesmith_psa_core **core)
{
    if (core)
        *core = &attached;
    if (!attached.device.read)
        return PSA_ERROR_BAD_STATE;
    if (attached.lock)
        attached.lock(attached.device.context);
    return PSA_SUCCESS;
}

psa_status_t curvesmith_psa_release(psa_status_t status)
{
    if (attached.unlock)
        attached.unlock(attached.device.context);
    return status;
}

psa_status_t curvesmith_psa_status(curvesmith_status status)
{
    switch (status) {
    case CURVESMITH_OK:
        return PSA_SUCCESS;
    case CURVESMITH_BAD_SCALAR:
    case CURVESMITH_BAD_ELEMENT:
    case CURVESMITH_ERROR_ARGUMENT:
        return PSA_ERROR_INVALID_ARGUMENT;
    case CURVESMITH_ERROR_SIGNATURE:
        return PSA_ERROR_INVALID_SIGNATURE;
    case CURVESMITH_ERROR_RANDOM:
        return PSA_ERROR_INSUFFICIENT_ENTROPY;
    case CURVESMITH_FAULT:
    case CURVESMITH_ERROR_FAULT:
        return PSA_ERROR_CORRUPTION_DETECTED;
    case CURVESMITH_ERROR_BUSY:
        return PSA_ERROR_BAD_STATE;
    case CURVESMITH_ERROR_HASH:
        return PSA_ERROR_GENERIC_ERROR;
    default:
        return PSA_ERROR_HARDWARE_FAILURE;
    }
}

/* ---- Keys ---- */

static int is_pair(const psa_key_attributes_t *attributes)
{
    return psa_get_key_type(attributes) == KEY_PAIR;
}

static int is_our_type(const psa_key_attributes_t *attributes)
{
    const psa_key_lifetime_t lifetime = psa_get_key_lifetime(attributes);
    return PSA_KEY_LIFETIME_GET_LOCATION(lifetime) == PSA_KEY_LOCATION_LOCAL_STORAGE &&
           (is_pair(attributes) || psa_get_key_type(attributes) == PUBLIC_KEY);
}

static int is_ours(const psa_key_attributes_t *attributes)
{
    return is_our_type(attributes) && psa_get_key_bits(attributes) == CURVESMITH_PSA_BITS;
}

static size_t bytes_of(const psa_key_attributes_t *attributes)
{
    return is_pair(attributes) ? KEY_BYTES : SCHEME.public_key_bytes;
}

static psa_status_t accept_private_key(uint8_t *key)
{
    const psa_status_t status =
        SCHEME.accept_private_key ? SCHEME.accept_private_key(key) : PSA_SUCCESS;
    if (status != PSA_SUCCESS)
        curvesmith_wipe(key, KEY_BYTES);
    return status;
}

static psa_status_t accept_public_key(const uint8_t *public_key)
{
    if (!SCHEME.accept_public_key)
        return PSA_SUCCESS;
    const psa_status_t status = curvesmith_psa_acquire(NULL);
    if (status != PSA_SUCCESS)
        return status;
    return curvesmith_psa_release(SCHEME.accept_public_key(&attached, public_key));
}

psa_status_t curvesmith_transparent_import_key(const psa_key_attributes_t *attributes,
                                               const uint8_t *data, size_t data_length,
                                               uint8_t *key, size_t key_size, size_t *key_length,
                                               size_t *bits)
{
    const size_t size = bytes_of(attributes);

    /* Where the caller gives no size in bits, the length tells a family's curves apart. */
    if (psa_get_key_bits(attributes) ? !is_ours(attributes)
                                     : !is_our_type(attributes) || data_length != size)
        return PSA_ERROR_NOT_SUPPORTED;
    if (data_length != size)
        return PSA_ERROR_INVALID_ARGUMENT;
    if (key_size < size)
        return PSA_ERROR_BUFFER_TOO_SMALL;

    curvesmith_copy(key, data, size);
    const psa_status_t status =
        is_pair(attributes) ? accept_private_key(key) : accept_public_key(key);
    if (status == PSA_SUCCESS) {
        *key_length = size;
        *bits = CURVESMITH_PSA_BITS;
    }
    return status;
}

/* Return whether the source worked. One that gives only zeros has not. */
static int draw(uint8_t *key)
{
    uint32_t any = 0;
    if (attached.device.random(attached.device.context, key, KEY_BYTES))
        return 0;
    for (size_t index = 0; index < KEY_BYTES; index++)
        any |= key[index];
    uint32_t is_zero = curvesmith_word_is_zero(any);
    CURVESMITH_DECLASSIFY(is_zero);
    return !is_zero;
}

/* PSA stores only the private half, so this gives the core no work. */
psa_status_t curvesmith_transparent_generate_key(const psa_key_attributes_t *attributes,
                                                 uint8_t *key, size_t key_size, size_t *key_length)
{
    if (!is_ours(attributes) || !is_pair(attributes))
        return PSA_ERROR_NOT_SUPPORTED;
    if (key_size < KEY_BYTES)
        return PSA_ERROR_BUFFER_TOO_SMALL;
    const psa_status_t status = curvesmith_psa_acquire(NULL);
    if (status != PSA_SUCCESS)
        return status;
    for (int draws = 0; draws < MOST_DRAWS && draw(key); draws++) {
        key[0] &= CURVESMITH_PSA_FIRST_BYTE_MASK;
        if (accept_private_key(key) == PSA_SUCCESS) {
            *key_length = KEY_BYTES;
            return curvesmith_psa_release(PSA_SUCCESS);
        }
    }
    curvesmith_wipe(key, KEY_BYTES);
    return curvesmith_psa_release(PSA_ERROR_INSUFFICIENT_ENTROPY);
}

/* Check what every use of a private key has in common, and acquire the core. */
static psa_status_t begin(const psa_key_attributes_t *attributes, size_t key_length,
                          size_t output_size, size_t output_bytes)
{
    if (!is_pair(attributes) || key_length != KEY_BYTES)
        return PSA_ERROR_INVALID_ARGUMENT;
    return output_size < output_bytes ? PSA_ERROR_BUFFER_TOO_SMALL : curvesmith_psa_acquire(NULL);
}

static psa_status_t end(psa_status_t status, size_t *output_length, size_t output_bytes)
{
    *output_length = status == PSA_SUCCESS ? output_bytes : 0;
    return curvesmith_psa_release(status);
}

psa_status_t curvesmith_transparent_export_public_key(const psa_key_attributes_t *attributes,
                                                      const uint8_t *key, size_t key_length,
                                                      uint8_t *data, size_t data_size,
                                                      size_t *data_length)
{
    /* The PSA core copies out a key that is public already. */
    if (!is_ours(attributes) || !is_pair(attributes) || !SCHEME.derive)
        return PSA_ERROR_NOT_SUPPORTED;
    const psa_status_t status = begin(attributes, key_length, data_size, SCHEME.public_key_bytes);
    if (status != PSA_SUCCESS)
        return status;
    return end(SCHEME.derive(&attached, key, data), data_length, SCHEME.public_key_bytes);
}

psa_status_t curvesmith_transparent_key_agreement(const psa_key_attributes_t *attributes,
                                                  const uint8_t *key, size_t key_length,
                                                  psa_algorithm_t alg,
                                                  const uint8_t *peer, size_t peer_length,
                                                  uint8_t *secret, size_t secret_size,
                                                  size_t *secret_length)
{
    if (!is_ours(attributes) || !PSA_ALG_IS_ECDH(alg) || !SCHEME.agree)
        return PSA_ERROR_NOT_SUPPORTED;
    if (peer_length != SCHEME.public_key_bytes)
        return PSA_ERROR_INVALID_ARGUMENT;
    const psa_status_t status = begin(attributes, key_length, secret_size, KEY_BYTES);
    if (status != PSA_SUCCESS)
        return status;
    return end(SCHEME.agree(&attached, key, peer, secret), secret_length, KEY_BYTES);
}

/* ---- Signatures ---- */

static psa_status_t sign(int is_message, const psa_key_attributes_t *attributes,
                         const uint8_t *key, size_t key_length, psa_algorithm_t alg,
                         const uint8_t *input, size_t input_length,
                         uint8_t *signature, size_t signature_size, size_t *signature_length)
{
    if (!is_ours(attributes) || !SCHEME.sign || !SCHEME.signs_with(alg, is_message))
        return PSA_ERROR_NOT_SUPPORTED;
    psa_status_t status = begin(attributes, key_length, signature_size, SIGNATURE_BYTES);
    if (status != PSA_SUCCESS)
        return status;
    status = SCHEME.sign(&attached, key, alg, input, input_length, signature);
    return end(status, signature_length, SIGNATURE_BYTES);
}

static psa_status_t verify(int is_message, const psa_key_attributes_t *attributes,
                           const uint8_t *key, size_t key_length, psa_algorithm_t alg,
                           const uint8_t *input, size_t input_length,
                           const uint8_t *signature, size_t signature_length)
{
    uint8_t derived[1 + CURVESMITH_PUBLIC_KEY_BYTES];

    if (!is_ours(attributes) || !SCHEME.verify || !SCHEME.signs_with(alg, is_message) ||
        (is_pair(attributes) && !SCHEME.derive))
        return PSA_ERROR_NOT_SUPPORTED;
    if (key_length != bytes_of(attributes))
        return PSA_ERROR_INVALID_ARGUMENT;
    if (signature_length != SIGNATURE_BYTES)
        return PSA_ERROR_INVALID_SIGNATURE;
    psa_status_t status = curvesmith_psa_acquire(NULL);
    if (status != PSA_SUCCESS)
        return status;
    if (is_pair(attributes)) {
        status = SCHEME.derive(&attached, key, derived);
        key = derived;
    }
    if (status == PSA_SUCCESS)
        status = SCHEME.verify(&attached, key, input, input_length, signature);
    return curvesmith_psa_release(status);
}

psa_status_t curvesmith_transparent_sign_hash(const psa_key_attributes_t *attributes,
                                              const uint8_t *key, size_t key_length,
                                              psa_algorithm_t alg,
                                              const uint8_t *hash, size_t hash_length,
                                              uint8_t *signature, size_t signature_size,
                                              size_t *signature_length)
{
    return sign(0, attributes, key, key_length, alg, hash, hash_length, signature, signature_size,
                signature_length);
}

psa_status_t curvesmith_transparent_verify_hash(const psa_key_attributes_t *attributes,
                                                const uint8_t *key, size_t key_length,
                                                psa_algorithm_t alg,
                                                const uint8_t *hash, size_t hash_length,
                                                const uint8_t *signature, size_t signature_length)
{
    return verify(0, attributes, key, key_length, alg, hash, hash_length, signature,
                  signature_length);
}

psa_status_t curvesmith_transparent_sign_message(const psa_key_attributes_t *attributes,
                                                 const uint8_t *key, size_t key_length,
                                                 psa_algorithm_t alg,
                                                 const uint8_t *message, size_t message_length,
                                                 uint8_t *signature, size_t signature_size,
                                                 size_t *signature_length)
{
    return sign(1, attributes, key, key_length, alg, message, message_length, signature,
                signature_size, signature_length);
}

psa_status_t curvesmith_transparent_verify_message(const psa_key_attributes_t *attributes,
                                                   const uint8_t *key, size_t key_length,
                                                   psa_algorithm_t alg,
                                                   const uint8_t *message, size_t message_length,
                                                   const uint8_t *signature,
                                                   size_t signature_length)
{
    return verify(1, attributes, key, key_length, alg, message, message_length, signature,
                  signature_length);
}
