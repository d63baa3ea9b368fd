/* For curvesmith_mbedtls.h: what Mbed TLS 3.6 needs besides to keep keys in the core's slots. */
#ifndef CURVESMITH_MBEDTLS_SLOTS_H
#define CURVESMITH_MBEDTLS_SLOTS_H

#include "curvesmith_psa_slots.h"

static inline psa_status_t
curvesmith_wrapper_get_key_buffer_size(const psa_key_attributes_t *attributes, size_t *size)
{
    *size = CURVESMITH_OPAQUE_KEY_BYTES;
    return curvesmith_opaque_holds(attributes)
               ? PSA_SUCCESS
               : psa_driver_wrapper_get_key_buffer_size(attributes, size);
}

static inline psa_status_t
curvesmith_wrapper_get_key_buffer_size_from_key_data(const psa_key_attributes_t *attributes,
                                                     const uint8_t *data, size_t data_length,
                                                     size_t *size)
{
    if (curvesmith_opaque_holds(attributes))
        return curvesmith_wrapper_get_key_buffer_size(attributes, size);
    return psa_driver_wrapper_get_key_buffer_size_from_key_data(attributes, data, data_length, size);
}

static inline void curvesmith_wrapper_free(void)
{
    curvesmith_opaque_free();
    psa_driver_wrapper_free();
}

/* Mbed TLS 3.6 tells no driver that a key is destroyed, so this stands in for the call itself. */
static psa_status_t curvesmith_next_destroy_key(mbedtls_svc_key_id_t key);

psa_status_t psa_destroy_key(mbedtls_svc_key_id_t key)
{
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    const int is_ours = psa_get_key_attributes(key, &attributes) == PSA_SUCCESS &&
                        curvesmith_opaque_holds(&attributes);
    const psa_status_t status = curvesmith_next_destroy_key(key);
    return is_ours && status == PSA_SUCCESS ? curvesmith_opaque_destroy_key(&attributes) : status;
}

#undef psa_driver_wrapper_get_key_buffer_size
#undef psa_driver_wrapper_get_key_buffer_size_from_key_data
#undef psa_driver_wrapper_free
#undef psa_destroy_key
#define psa_driver_wrapper_get_key_buffer_size curvesmith_wrapper_get_key_buffer_size
#define psa_driver_wrapper_get_key_buffer_size_from_key_data                                       \
    curvesmith_wrapper_get_key_buffer_size_from_key_data
#define psa_driver_wrapper_free curvesmith_wrapper_free
#define psa_destroy_key curvesmith_next_destroy_key

#endif
