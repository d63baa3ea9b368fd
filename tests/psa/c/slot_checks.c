/* The opaque driver of p256-secure, against Mbed TLS's own curve arithmetic. */
#include "check.h"

#include "mbedtls/ecdh.h"
#include "mbedtls/ecdsa.h"
#include "mbedtls/psa_util.h"
#include "p256_secure_key_slots.h"
#include "p256_secure_psa_slots.h"
#include "p256_secure_sim.h"

#define SIGNS (PSA_KEY_USAGE_SIGN_HASH | PSA_KEY_USAGE_VERIFY_HASH)
#define KEY_PAIR PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_SECP_R1)

extern p256_secure_sim *p256_secure_simulated;

static const uint8_t known_key[32] = {[30] = 0x12, 0x34};
static mbedtls_ecp_group group;

static psa_key_attributes_t in_slot(unsigned slot, psa_key_usage_t usage, psa_algorithm_t alg)
{
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    psa_set_key_type(&attributes, KEY_PAIR);
    psa_set_key_bits(&attributes, 256);
    psa_set_key_lifetime(&attributes, P256_SECURE_PSA_LIFETIME(slot));
    psa_set_key_usage_flags(&attributes, usage);
    psa_set_key_algorithm(&attributes, alg);
    return attributes;
}

static psa_status_t generate(psa_key_attributes_t attributes, psa_key_id_t *key)
{
    return psa_generate_key(&attributes, key);
}

static mbedtls_ecp_point public_half(psa_key_id_t key)
{
    mbedtls_ecp_point point;
    mbedtls_ecp_point_init(&point);
    OK(psa_export_public_key(key, octets, sizeof octets, &size));
    OK(mbedtls_ecp_point_read_binary(&group, &point, octets, size));
    return point;
}

static mbedtls_mpi number(const uint8_t bytes[32])
{
    mbedtls_mpi value;
    mbedtls_mpi_init(&value);
    OK(mbedtls_mpi_read_binary(&value, bytes, 32));
    return value;
}

/* known_key times a point, uncompressed, by software. */
static void multiply(const mbedtls_ecp_point *point, uint8_t product[65])
{
    const mbedtls_mpi scalar = number(known_key);
    mbedtls_ecp_point result;
    mbedtls_ecp_point_init(&result);
    OK(mbedtls_ecp_mul(&group, &result, &scalar, point, mbedtls_psa_get_random, NULL));
    OK(mbedtls_ecp_point_write_binary(&group, &result, MBEDTLS_ECP_PF_UNCOMPRESSED, &size, product,
                                      65));
}

static void software_accepts_its_signature(psa_key_id_t key)
{
    OK(sign(key, ECDSA));
    const mbedtls_ecp_point point = public_half(key);
    const mbedtls_mpi r = number(signature), s = number(signature + 32);
    OK(mbedtls_ecdsa_verify(&group, digest, 32, &point, &r, &s));
}

static void has_the_known_key(psa_key_id_t key)
{
    uint8_t expected[65];
    multiply(&group.G, expected);
    OK(psa_export_public_key(key, octets, sizeof octets, &size));
    CHECK(size == 65 && !memcmp(octets, expected, 65));
    software_accepts_its_signature(key);
}

static int slot_is_empty(unsigned slot)
{
    const p256_secure_device core = p256_secure_sim_device(p256_secure_simulated);
    return p256_secure_key_public(&core, slot, octets) == P256_SECURE_NO_KEY;
}

static void a_generated_key_signs_and_stays_in(void)
{
    const psa_key_usage_t usage = SIGNS | PSA_KEY_USAGE_EXPORT | PSA_KEY_USAGE_COPY;
    const psa_key_attributes_t other = in_slot(0, usage, ECDSA);
    psa_key_id_t key, copy;

    OK(generate(in_slot(3, usage, ECDSA), &key));
    software_accepts_its_signature(key);
    OK(psa_verify_hash(key, ECDSA, digest, 32, signature, 64));
    signature[5] ^= 1;
    CHECK(verify(key, ECDSA) == PSA_ERROR_INVALID_SIGNATURE);
    OK(psa_sign_message(key, ECDSA, digest, 3, signature, 64, &signature_size));
    OK(psa_verify_message(key, ECDSA, digest, 3, signature, 64));
    CHECK(psa_export_key(key, octets, sizeof octets, &size) != PSA_SUCCESS);
    CHECK(psa_copy_key(key, &other, &copy) != PSA_SUCCESS);

    const uint64_t *ran = p256_secure_sim_get_counts(p256_secure_simulated)->by_code;
    CHECK(ran[P256_SECURE_COMMAND_KEY_SIGN] == 2 && !ran[P256_SECURE_COMMAND_ECDSA_SIGN]);
}

static void a_key_agrees_on_the_whole_secret(void)
{
    const psa_key_attributes_t attributes = in_slot(1, PSA_KEY_USAGE_DERIVE, PSA_ALG_ECDH);
    uint8_t peer[65], expected[65], secret[32];
    psa_key_id_t key;

    OK(generate(attributes, &key));
    const mbedtls_ecp_point ours = public_half(key);
    multiply(&group.G, peer);
    multiply(&ours, expected);

    /* Mbed TLS 3.6 asks no driver about an opaque key here, so the entry point is called directly. */
    CHECK(psa_raw_key_agreement(PSA_ALG_ECDH, key, peer, 65, secret, 32, &size) ==
          PSA_ERROR_NOT_SUPPORTED);
    for (int masks = 0; masks < 4; masks++) { /* half of all pairs of shares carry */
        OK(p256_secure_opaque_key_agreement(&attributes, NULL, 0, PSA_ALG_ECDH, peer, 65, secret, 32,
                                            &size));
        CHECK(size == 32 && !memcmp(secret, expected + 1, 32));
    }
    peer[64] ^= 1;
    CHECK(p256_secure_opaque_key_agreement(&attributes, NULL, 0, PSA_ALG_ECDH, peer, 65, secret, 32,
                                           &size) == PSA_ERROR_INVALID_ARGUMENT);

    const p256_secure_device core = p256_secure_sim_device(p256_secure_simulated);
    CHECK(p256_secure_key_sign(&core, 1, digest, 32, signature) == P256_SECURE_NO_KEY);
}

/* The key manager offers known_key, with a mask of 0. */
static void offer_key(p256_secure_sim *sim, void *context)
{
    uint32_t index;
    (void)context;
    OK(p256_secure_sim_get_pin(sim, "key_index", 0, &index));
    OK(p256_secure_sim_set_pin(sim, "key_data", 0, index ? 0 : 0x1234));
    OK(p256_secure_sim_set_pin(sim, "key_use", 0, P256_SECURE_KEY_SIGNS));
    OK(p256_secure_sim_set_pin(sim, "key_valid", 0, 1));
}

static void keys_come_from_the_cpu_and_the_key_manager(void)
{
    const psa_key_attributes_t written = in_slot(0, SIGNS, ECDSA), loaded = in_slot(1, SIGNS, ECDSA);
    const uint8_t *const manager = P256_SECURE_PSA_KEY_MANAGER, zero[32] = {0};
    const size_t manager_bytes = P256_SECURE_PSA_KEY_MANAGER_BYTES;
    psa_key_id_t key;

    CHECK(psa_import_key(&written, zero, 32, &key) == PSA_ERROR_INVALID_ARGUMENT);
    CHECK(psa_import_key(&written, known_key, manager_bytes, &key) == PSA_ERROR_INVALID_ARGUMENT);
    OK(psa_import_key(&written, known_key, 32, &key));
    has_the_known_key(key);

    CHECK(psa_import_key(&loaded, manager, manager_bytes, &key) == PSA_ERROR_DOES_NOT_EXIST);
    p256_secure_sim_on_clock(p256_secure_simulated, offer_key, NULL);
    OK(psa_import_key(&loaded, manager, manager_bytes, &key));
    has_the_known_key(key);
}

static void a_slot_has_one_key_until_it_is_destroyed(void)
{
    const p256_secure_psa_core core = {.device = p256_secure_sim_device(p256_secure_simulated)};
    const psa_key_attributes_t attributes = in_slot(2, SIGNS, ECDSA);
    psa_key_id_t key, second;

    OK(generate(attributes, &key));
    CHECK(generate(attributes, &second) == PSA_ERROR_ALREADY_EXISTS);
    software_accepts_its_signature(key);
    OK(psa_destroy_key(key));
    CHECK(slot_is_empty(2));

    OK(generate(attributes, &key));
    p256_secure_sim_reset(p256_secure_simulated);
    OK(p256_secure_psa_attach(&core));
    CHECK(sign(key, ECDSA) == PSA_ERROR_DOES_NOT_EXIST);
    CHECK(generate(attributes, &second) == PSA_ERROR_ALREADY_EXISTS);
    OK(psa_destroy_key(key));

    OK(generate(attributes, &key));
    CHECK(!slot_is_empty(2));
    mbedtls_psa_crypto_free();
    CHECK(slot_is_empty(2));
    OK(psa_crypto_init());
    OK(generate(attributes, &key));
}

/* As for a thread that was waiting for the lock while another replaced its key. */
static void an_old_key_never_reaches_the_next(void)
{
    const psa_key_attributes_t attributes = in_slot(0, SIGNS, ECDSA);
    uint8_t old[P256_SECURE_OPAQUE_KEY_BYTES];
    psa_key_id_t key;

    OK(p256_secure_opaque_generate_key(&attributes, old, sizeof old, &size));
    OK(p256_secure_opaque_destroy_key(&attributes));
    OK(generate(attributes, &key));
    CHECK(p256_secure_opaque_sign_hash(&attributes, old, sizeof old, ECDSA, digest, 32, signature,
                                       64, &size) == PSA_ERROR_DOES_NOT_EXIST);
}

static void a_key_that_could_not_be_erased_is_erased_later(void)
{
    const p256_secure_psa_core core = {.device = p256_secure_sim_device(p256_secure_simulated)};
    psa_key_id_t key;

    OK(generate(in_slot(0, SIGNS, ECDSA), &key));
    CHECK(p256_secure_psa_attach(NULL) == PSA_ERROR_INVALID_ARGUMENT);
    CHECK(psa_destroy_key(key) == PSA_ERROR_BAD_STATE && !slot_is_empty(0));
    OK(p256_secure_psa_attach(&core));
    mbedtls_psa_crypto_free();
    CHECK(slot_is_empty(0));
}

static void what_a_slot_cannot_do_is_refused(void)
{
    psa_key_attributes_t attributes = in_slot(0, SIGNS, RFC_6979);
    psa_key_id_t key;

    CHECK(generate(in_slot(P256_SECURE_KEY_SLOTS, SIGNS, ECDSA), &key) != PSA_SUCCESS);
    CHECK(generate(in_slot(0, 0, ECDSA), &key) == PSA_ERROR_INVALID_ARGUMENT);
    psa_set_key_bits(&attributes, 384);
    CHECK(generate(attributes, &key) == PSA_ERROR_NOT_SUPPORTED);
    attributes = in_slot(0, SIGNS, RFC_6979);
    psa_set_key_id(&attributes, 1); /* which makes it persistent */
    CHECK(generate(attributes, &key) == PSA_ERROR_NOT_SUPPORTED);
    OK(generate(in_slot(0, SIGNS, RFC_6979), &key));
    CHECK(sign(key, RFC_6979) == PSA_ERROR_NOT_SUPPORTED);
}

static uint32_t read_wrong_s(void *sim, uint32_t offset)
{
    return p256_secure_sim_read(sim, offset) ^ (offset == P256_SECURE_SLOT_S);
}

static void a_checked_signature_that_is_wrong_is_withheld(void)
{
    p256_secure_psa_core core = {.device = p256_secure_sim_device(p256_secure_simulated),
                                 .check_signatures = 1};
    psa_key_id_t key;

    OK(p256_secure_psa_attach(&core));
    OK(generate(in_slot(0, SIGNS, ECDSA), &key));
    software_accepts_its_signature(key);
    core.device.read = read_wrong_s;
    OK(p256_secure_psa_attach(&core));
    CHECK(sign(key, ECDSA) == PSA_ERROR_CORRUPTION_DETECTED && signature_size == 0);
}

int main(int count, char **arguments)
{
    CHECK(count == 2);
    OK(psa_crypto_init());
    mbedtls_ecp_group_init(&group);
    OK(mbedtls_ecp_group_load(&group, MBEDTLS_ECP_DP_SECP256R1));
    RUN(a_generated_key_signs_and_stays_in, );
    RUN(a_key_agrees_on_the_whole_secret, );
    RUN(keys_come_from_the_cpu_and_the_key_manager, );
    RUN(a_slot_has_one_key_until_it_is_destroyed, );
    RUN(an_old_key_never_reaches_the_next, );
    RUN(a_key_that_could_not_be_erased_is_erased_later, );
    RUN(what_a_slot_cannot_do_is_refused, );
    RUN(a_checked_signature_that_is_wrong_is_withheld, );
    return 2;
}
