#include "curvesmith_key_slots.h"
#include "curvesmith_group.h"
#include "curvesmith_points.h"
#include "curvesmith_secrets.h"

#define SCALAR CURVESMITH_PRIVATE_KEY_BYTES
#define POINT CURVESMITH_PUBLIC_KEY_BYTES
#define ALL_USES (CURVESMITH_KEY_SIGNS | CURVESMITH_KEY_AGREES)

/* Make a key command, whose outputs are those of `like`, and which takes nothing so far. */
static void describe(curvesmith_operation *command, const curvesmith_operation *like, uint32_t code,
                     unsigned slot, unsigned uses)
{
    command->code = code | (uint32_t)slot << CURVESMITH_COMMAND_SLOT_SHIFT |
                    (uint32_t)uses << CURVESMITH_COMMAND_USES_SHIFT;
    command->scalar = command->inputs = command->random = NULL;
    command->input_count = command->random_count = 0;
    command->outputs = like->outputs;
    command->output_count = like->output_count;
#if CURVESMITH_IS_MASKED
    command->masks = like->masks;
    command->mask_count = like->mask_count;
#endif
}

/* Run a command that takes nothing and gives a public key. */
static curvesmith_status for_public_key(const curvesmith_device *device, uint32_t code,
                                        unsigned slot, unsigned uses, uint8_t *public_key)
{
    curvesmith_operation command;
    describe(&command, &curvesmith_mul_base, code, slot, uses);
    return slot < CURVESMITH_KEY_SLOTS
               ? curvesmith_run(device, &command, NULL, 0, NULL, 0, public_key, POINT)
               : CURVESMITH_ERROR_ARGUMENT;
}

/* A key of 0 has the identity for its public key. */
static curvesmith_status conclude_key(const curvesmith_device *device, curvesmith_status status,
                                      uint8_t *public_key)
{
    status = status == CURVESMITH_IDENTITY ? CURVESMITH_BAD_SCALAR : status;
    return curvesmith_conclude(device, status, public_key, POINT);
}

curvesmith_status curvesmith_key_generate(const curvesmith_device *device, unsigned slot,
                                          unsigned uses,
                                          uint8_t public_key[CURVESMITH_PUBLIC_KEY_BYTES])
{
    curvesmith_status status = uses && uses <= ALL_USES ? CURVESMITH_IDENTITY
                                                        : CURVESMITH_ERROR_ARGUMENT;
    for (int tries = CURVESMITH_MOST_TRIES; tries && status == CURVESMITH_IDENTITY; tries--)
        status = for_public_key(device, CURVESMITH_COMMAND_KEY_GENERATE, slot, uses, public_key);
    return conclude_key(device, status, public_key);
}

static curvesmith_status start_writing(const curvesmith_device *device,
                                       const curvesmith_operation *command,
                                       const uint8_t *private_key, const uint8_t *mask)
{
#if CURVESMITH_IS_MASKED
    if (mask)
        return curvesmith_start_masked(device, command, private_key, NULL, 0, mask, SCALAR);
#endif
    return mask ? CURVESMITH_ERROR_ARGUMENT
                : curvesmith_start(device, command, private_key, SCALAR, NULL, 0);
}

curvesmith_status curvesmith_key_write(const curvesmith_device *device, unsigned slot, unsigned uses,
                                       const uint8_t private_key[CURVESMITH_PRIVATE_KEY_BYTES],
                                       const uint8_t *mask,
                                       uint8_t public_key[CURVESMITH_PUBLIC_KEY_BYTES])
{
    curvesmith_operation command;
    curvesmith_status status = CURVESMITH_ERROR_ARGUMENT;

    describe(&command, &curvesmith_mul_base, CURVESMITH_COMMAND_KEY_WRITE, slot, uses);
    command.scalar = curvesmith_mul_base.scalar;
    if (slot < CURVESMITH_KEY_SLOTS && uses && uses <= ALL_USES && public_key)
        status = start_writing(device, &command, private_key, mask);
    if (status == CURVESMITH_OK)
        status = curvesmith_await(device, &command, public_key, POINT);
    return conclude_key(device, status, public_key);
}

curvesmith_status curvesmith_key_load(const curvesmith_device *device, unsigned slot,
                                      uint8_t public_key[CURVESMITH_PUBLIC_KEY_BYTES])
{
    const curvesmith_status status =
        for_public_key(device, CURVESMITH_COMMAND_KEY_LOAD, slot, 0, public_key);
    return conclude_key(device, status, public_key);
}

curvesmith_status curvesmith_key_public(const curvesmith_device *device, unsigned slot,
                                        uint8_t public_key[CURVESMITH_PUBLIC_KEY_BYTES])
{
    const curvesmith_status status =
        for_public_key(device, CURVESMITH_COMMAND_KEY_PUBLIC, slot, 0, public_key);
    return conclude_key(device, status, public_key);
}

curvesmith_status curvesmith_key_erase(const curvesmith_device *device, unsigned slot)
{
    curvesmith_operation command;
    curvesmith_status status = CURVESMITH_ERROR_ARGUMENT;

    describe(&command, &curvesmith_mul_base, CURVESMITH_COMMAND_KEY_ERASE, slot, 0);
    command.output_count = 0;
    if (slot < CURVESMITH_KEY_SLOTS)
        status = curvesmith_run(device, &command, NULL, 0, NULL, 0, NULL, 0);
    return curvesmith_conclude(device, status, NULL, 0);
}

curvesmith_status curvesmith_key_sign(const curvesmith_device *device, unsigned slot,
                                      const uint8_t *digest, size_t digest_size,
                                      uint8_t signature[CURVESMITH_SIGNATURE_BYTES])
{
    const curvesmith_operation *const like = &curvesmith_ecdsa_sign_operation;
    const size_t size = CURVESMITH_SIGNATURE_BYTES;
    curvesmith_operation command;
    uint8_t room[SCALAR];

    if (slot >= CURVESMITH_KEY_SLOTS || (!digest && digest_size))
        return curvesmith_conclude(device, CURVESMITH_ERROR_ARGUMENT, signature, size);
    describe(&command, like, CURVESMITH_COMMAND_KEY_SIGN, slot, 0);
    command.inputs = &like->inputs[1]; /* the digest, without the key before it */
    command.input_count = 1;
    const uint8_t *const e = curvesmith_leftmost(digest, digest_size, room);

    /* These results mean that the nonce, r or s was 0, so another nonce will do. */
    for (int tries = CURVESMITH_MOST_TRIES; tries; tries--) {
        const curvesmith_status status =
            curvesmith_run(device, &command, NULL, 0, e, SCALAR, signature, size);
        if (status != CURVESMITH_BAD_SCALAR && status != CURVESMITH_DEGENERATE)
            return curvesmith_conclude(device, status, signature, size);
    }
    return curvesmith_conclude(device, CURVESMITH_ERROR_RANDOM, signature, size);
}

curvesmith_status curvesmith_key_agree(const curvesmith_device *device, unsigned slot,
                                       const uint8_t peer[CURVESMITH_PUBLIC_KEY_BYTES],
                                       uint8_t shares[2 * CURVESMITH_SECRET_BYTES])
{
    const curvesmith_operation *const like = &curvesmith_ecdh_operation;
    const size_t size = 2 * CURVESMITH_SECRET_BYTES;
    curvesmith_operation command;
    curvesmith_status status = CURVESMITH_ERROR_ARGUMENT;

    describe(&command, like, CURVESMITH_COMMAND_KEY_AGREE, slot, 0);
    command.inputs = like->inputs;
    command.input_count = like->input_count;
    if (slot < CURVESMITH_KEY_SLOTS)
        status = curvesmith_run(device, &command, NULL, 0, peer, POINT, shares, size);
    return curvesmith_conclude(device, status, shares, size);
}

void curvesmith_join_shares(uint8_t shares[2 * CURVESMITH_SECRET_BYTES],
                            uint8_t secret[CURVESMITH_SECRET_BYTES])
{
    curvesmith_coordinate_add(secret, shares, shares + CURVESMITH_SECRET_BYTES);
    curvesmith_wipe(shares, 2 * CURVESMITH_SECRET_BYTES);
}
