/* What Mbed TLS's suites cannot see of the drivers of p256, x25519, b233 and ed25519. The first
 * argument names a check. This Mbed TLS still has all of its own curves. */
#include "check.h"

#include "ed25519_psa.h"
#include "p256_psa.h"
#include "p256_sim.h"
#include "x25519_psa.h"

extern p256_sim *p256_simulated;

static psa_key_attributes_t attributes_of(psa_key_type_t type, size_t bits, psa_algorithm_t alg)
{
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    psa_set_key_type(&attributes, type);
    psa_set_key_bits(&attributes, bits);
    psa_set_key_algorithm(&attributes, alg);
    psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_SIGN_HASH | PSA_KEY_USAGE_VERIFY_HASH |
                                             PSA_KEY_USAGE_DERIVE | PSA_KEY_USAGE_EXPORT);
    return attributes;
}

static psa_status_t generate(psa_ecc_family_t family, size_t bits, psa_algorithm_t alg,
                             psa_key_id_t *key)
{
    const psa_key_attributes_t pair = attributes_of(PSA_KEY_TYPE_ECC_KEY_PAIR(family), bits, alg);
    return psa_generate_key(&pair, key);
}

static uint64_t p256_ran(unsigned code)
{
    return p256_sim_get_counts(p256_simulated)->by_code[code];
}

static void software_takes_other_curves(void)
{
    psa_key_id_t key;
    OK(generate(PSA_ECC_FAMILY_SECP_R1, 384, ECDSA, &key));
    OK(sign(key, ECDSA));
    OK(verify(key, ECDSA));
    OK(generate(PSA_ECC_FAMILY_SECP_K1, 256, ECDSA, &key));
    OK(sign(key, ECDSA));
    CHECK(p256_sim_get_counts(p256_simulated)->commands == 0);

    OK(generate(PSA_ECC_FAMILY_SECP_R1, 256, ECDSA, &key));
    OK(sign(key, ECDSA));
    OK(verify(key, ECDSA));
    CHECK(p256_ran(P256_COMMAND_ECDSA_SIGN) == 1 && p256_ran(P256_COMMAND_ECDSA_VERIFY) == 1);
}

static uint32_t read_wrong_id(void *sim, uint32_t offset)
{
    return p256_sim_read(sim, offset) ^ (offset == P256_REG_ID);
}

static uint32_t read_wrong_s(void *sim, uint32_t offset)
{
    return p256_sim_read(sim, offset) ^ (offset == P256_SLOT_S);
}

static void software_never_hides_a_failure(void)
{
    p256_psa_core core = {.device = p256_sim_device(p256_simulated)};
    psa_key_id_t key;
    OK(generate(PSA_ECC_FAMILY_SECP_R1, 256, RFC_6979, &key));

    p256_sim_reset(p256_simulated);
    CHECK(sign(key, RFC_6979) == PSA_ERROR_HARDWARE_FAILURE && signature_size == 0);

    core.device.read = read_wrong_id;
    CHECK(p256_psa_attach(&core) == PSA_ERROR_HARDWARE_FAILURE);
    CHECK(sign(key, RFC_6979) == PSA_ERROR_BAD_STATE);
    CHECK(psa_export_public_key(key, octets, sizeof octets, &size) == PSA_ERROR_BAD_STATE);
    CHECK(p256_psa_attach(NULL) == PSA_ERROR_INVALID_ARGUMENT);

    core.device.read = read_wrong_s;
    OK(p256_psa_attach(&core));
    OK(sign(key, RFC_6979));
    CHECK(verify(key, RFC_6979) == PSA_ERROR_INVALID_SIGNATURE);
    core.check_signatures = 1;
    OK(p256_psa_attach(&core));
    CHECK(sign(key, RFC_6979) == PSA_ERROR_CORRUPTION_DETECTED);

    core.device.read = p256_sim_read;
    OK(p256_psa_attach(&core));
    OK(sign(key, RFC_6979));
    OK(verify(key, RFC_6979));
}

static int stuck_at, is_locked, locks;

static int stuck(void *context, uint8_t *bytes, size_t count)
{
    (void)context;
    memset(bytes, stuck_at, count);
    return stuck_at == 1; /* a good key, from a source that says it failed */
}

static void lock(void *context)
{
    CHECK(context == p256_simulated && !is_locked++);
    locks++;
}

static void unlock(void *context)
{
    CHECK(context == p256_simulated && is_locked--);
}

static void write_while_locked(void *sim, uint32_t offset, uint32_t value)
{
    CHECK(is_locked || !locks); /* attaching takes no lock */
    p256_sim_write(sim, offset, value);
}

static void every_use_of_the_core_holds_the_lock(void)
{
    p256_psa_core core = {.device = p256_sim_device(p256_simulated), .lock = lock};
    const psa_key_attributes_t public_key =
        attributes_of(PSA_KEY_TYPE_ECC_PUBLIC_KEY(PSA_ECC_FAMILY_SECP_R1), 0, ECDSA);
    psa_key_id_t signer, agreer, imported;
    uint8_t secret[32];

    CHECK(p256_psa_attach(&core) == PSA_ERROR_INVALID_ARGUMENT);
    core.unlock = unlock;
    core.device.write = write_while_locked;
    OK(p256_psa_attach(&core));
    OK(generate(PSA_ECC_FAMILY_SECP_R1, 256, ECDSA, &signer));
    OK(generate(PSA_ECC_FAMILY_SECP_R1, 256, PSA_ALG_ECDH, &agreer));
    OK(sign(signer, ECDSA));
    OK(psa_export_public_key(signer, octets, sizeof octets, &size));
    OK(psa_import_key(&public_key, octets, size, &imported));
    OK(verify(imported, ECDSA));
    OK(psa_raw_key_agreement(PSA_ALG_ECDH, agreer, octets, 65, secret, 32, &size));

    octets[64] ^= 1;
    CHECK(psa_import_key(&public_key, octets, 65, &imported) == PSA_ERROR_INVALID_ARGUMENT);
    CHECK(psa_raw_key_agreement(PSA_ALG_ECDH, agreer, octets, 65, secret, 32, &size) ==
          PSA_ERROR_INVALID_ARGUMENT);
    CHECK(locks == 9 && !is_locked);
}

static void a_broken_random_source_gives_no_key_and_no_signature(void)
{
    static const int values[] = {0, 1, 0xff};
    p256_psa_core core = {.device = p256_sim_device(p256_simulated)};
    psa_key_id_t key, none;

    OK(generate(PSA_ECC_FAMILY_SECP_R1, 256, ECDSA, &key));
    core.device.random = stuck;
    OK(p256_psa_attach(&core));
    for (size_t index = 0; index < 3; index++) {
        stuck_at = values[index];
        CHECK(generate(PSA_ECC_FAMILY_SECP_R1, 256, ECDSA, &none) == PSA_ERROR_INSUFFICIENT_ENTROPY);
        CHECK(sign(key, ECDSA) == PSA_ERROR_INSUFFICIENT_ENTROPY);
    }
}

static void x25519_clamps_its_keys_and_refuses_a_small_order(void)
{
    const psa_key_attributes_t pair =
        attributes_of(PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_MONTGOMERY), 0, PSA_ALG_ECDH);
    const uint8_t of_order_four[32] = {1};
    psa_key_id_t key;

    memset(octets, 0xbf, 32);
    OK(psa_import_key(&pair, octets, 32, &key));
    OK(psa_export_key(key, octets, sizeof octets, &size));
    CHECK(size == 32 && octets[0] == 0xb8 && octets[1] == 0xbf && octets[31] == 0x7f);
    CHECK(psa_raw_key_agreement(PSA_ALG_ECDH, key, of_order_four, 32, octets, 32, &size) ==
          PSA_ERROR_INVALID_ARGUMENT);
}

/* ---- Known answers: each takes a private key and a message, and prints two lines of hex ---- */

static size_t from_hex(const char *text, uint8_t *bytes)
{
    size_t count = 0;
    while (sscanf(text + 2 * count, "%2hhx", &bytes[count]) == 1)
        count++;
    return count;
}

static void print_hex(const uint8_t *bytes, size_t count)
{
    while (count--)
        printf("%02x", *bytes++);
    puts("");
}

static psa_key_id_t import_and_print_public_key(const psa_key_attributes_t *pair, const char *hex)
{
    psa_key_id_t key;
    OK(psa_import_key(pair, octets, from_hex(hex, octets), &key));
    OK(psa_export_public_key(key, octets, sizeof octets, &size));
    print_hex(octets, size);
    return key;
}

/* Mbed TLS has no code for this curve, and the core is a plain multiplier with a cofactor. */
static void sign_on_b233(const char *hex, const uint8_t *message, size_t length)
{
    psa_key_attributes_t attributes =
        attributes_of(PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_SECT_R1), 233, RFC_6979);
    psa_key_id_t key = import_and_print_public_key(&attributes, hex);
    OK(psa_sign_message(key, RFC_6979, message, length, signature, 60, &signature_size));
    print_hex(signature, signature_size);

    psa_set_key_type(&attributes, PSA_KEY_TYPE_ECC_PUBLIC_KEY(PSA_ECC_FAMILY_SECT_R1));
    OK(psa_import_key(&attributes, octets, size, &key));
    OK(psa_verify_message(key, RFC_6979, message, length, signature, signature_size));
    OK(generate(PSA_ECC_FAMILY_SECT_R1, 233, RFC_6979, &key));
    CHECK(psa_verify_message(key, RFC_6979, message, length, signature, signature_size) ==
          PSA_ERROR_INVALID_SIGNATURE);
}

static void sign_on_ed25519(const char *hex, const uint8_t *message, size_t length)
{
    const psa_algorithm_t alg = PSA_ALG_PURE_EDDSA;
    const psa_ecc_family_t family = PSA_ECC_FAMILY_TWISTED_EDWARDS;
    const psa_key_attributes_t pair = attributes_of(PSA_KEY_TYPE_ECC_KEY_PAIR(family), 255, alg);
    const psa_key_attributes_t half = attributes_of(PSA_KEY_TYPE_ECC_PUBLIC_KEY(family), 255, alg);
    const psa_key_id_t key = import_and_print_public_key(&pair, hex);
    uint8_t seed[32];

    /* Mbed TLS 3.6 asks no driver for this algorithm, so the entry points are called directly. */
    CHECK(psa_sign_message(key, alg, message, length, signature, 64, &size) ==
          PSA_ERROR_INVALID_ARGUMENT);
    from_hex(hex, seed);
    CHECK(ed25519_transparent_sign_message(&pair, seed, 32, PSA_ALG_ED25519PH, message, length,
                                           signature, 64, &size) == PSA_ERROR_NOT_SUPPORTED);
    CHECK(ed25519_transparent_sign_message(&pair, seed, 32, alg, message, length, signature, 63,
                                           &size) == PSA_ERROR_BUFFER_TOO_SMALL);
    OK(ed25519_transparent_sign_message(&pair, seed, 32, alg, message, length, signature, 64,
                                        &size));
    print_hex(signature, size);
    OK(ed25519_transparent_verify_message(&pair, seed, 32, alg, message, length, signature, 64));
    OK(ed25519_transparent_verify_message(&half, octets, 32, alg, message, length, signature, 64));
    CHECK(ed25519_transparent_verify_message(&half, octets, 32, alg, message, length - 1, signature,
                                             64) == PSA_ERROR_INVALID_SIGNATURE);
}

int main(int count, char **arguments)
{
    CHECK(count == 2 || count == 4);
    OK(psa_crypto_init());
    RUN(software_takes_other_curves, );
    RUN(software_never_hides_a_failure, );
    RUN(every_use_of_the_core_holds_the_lock, );
    RUN(a_broken_random_source_gives_no_key_and_no_signature, );
    RUN(x25519_clamps_its_keys_and_refuses_a_small_order, );
    RUN(sign_on_b233, arguments[2], (const uint8_t *)arguments[3], strlen(arguments[3]));
    RUN(sign_on_ed25519, arguments[2], (const uint8_t *)arguments[3], strlen(arguments[3]));
    return 2;
}
