/* Two cores, each as simulated Verilog. */
#include "cores.h"

#include <stdio.h>

#include "multicurve_psa.h"
#include "multicurve_sim.h"
#include "p256_secure_psa_slots.h"
#include "p256_secure_sim.h"

static multicurve_sim *multicurve;
static p256_secure_sim *secure;

psa_status_t cores_attach(void)
{
    multicurve = multicurve_sim_create(1);
    secure = p256_secure_sim_create(1);
    if (!multicurve || !secure)
        return PSA_ERROR_INSUFFICIENT_MEMORY;

    const psa_status_t status =
        multicurve_psa_attach(&(multicurve_psa_core){.device = multicurve_sim_device(multicurve)});
    if (status != PSA_SUCCESS)
        return status;
    return p256_secure_psa_attach(&(p256_secure_psa_core){.device = p256_secure_sim_device(secure)});
}

psa_key_lifetime_t cores_key_slot(void)
{
    return P256_SECURE_PSA_LIFETIME(0);
}

static void print_count(const char *core, const char *what, uint64_t count)
{
    if (count)
        printf("%-12s %-18s %llu\n", core, what, (unsigned long long)count);
}

#define COMMANDS(curve, CURVE)                                                                     \
    {#curve "_mul", MULTICURVE_##CURVE##_COMMAND_MUL},                                             \
    {#curve "_mul_base", MULTICURVE_##CURVE##_COMMAND_MUL_BASE},                                   \
    {#curve "_ecdsa_sign", MULTICURVE_##CURVE##_COMMAND_ECDSA_SIGN},                               \
    {#curve "_ecdsa_verify", MULTICURVE_##CURVE##_COMMAND_ECDSA_VERIFY},                           \
    {#curve "_decompress", MULTICURVE_##CURVE##_COMMAND_DECOMPRESS}

void cores_print_counts(void)
{
    static const struct {
        const char *name;
        unsigned code;
    } commands[] = {
        COMMANDS(p256, P256),
        COMMANDS(p384, P384),
        {"curve25519_mul", MULTICURVE_CURVE25519_COMMAND_MUL},
    };
    const multicurve_sim_counts *counts = multicurve_sim_get_counts(multicurve);
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++)
        print_count("multicurve", commands[index].name, counts->by_code[commands[index].code]);
    print_count("multicurve", "cycles", counts->cycles);

    const p256_secure_sim_counts *of_secure = p256_secure_sim_get_counts(secure);
    print_count("p256_secure", "key_sign", of_secure->by_code[P256_SECURE_COMMAND_KEY_SIGN]);
    print_count("p256_secure", "cycles", of_secure->cycles);
}

void cores_clear_counts(void)
{
    multicurve_sim_clear_counts(multicurve);
    p256_secure_sim_clear_counts(secure);
}
