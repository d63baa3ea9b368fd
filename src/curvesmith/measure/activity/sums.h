/* Adds the energy of toggles to each lane's sum, which is most of a gate simulation's time.
 * Both versions add in the same order, so their results are equal to the last bit. */
#include <stdint.h>
#include <string.h>

#define LANES 64

typedef uint64_t word;

/* For `count` signals: count the toggles in the `running` lanes, add the weight to the `energy`
 * of every lane that toggled, and copy `value` to `previous`. */
typedef void AddToggles(int32_t count, const word *value, word *previous, const float *weight,
                        word running, uint64_t *toggles, float *energy);

static uint64_t ones(word x)
{
    x -= x >> 1 & 0x5555555555555555u;
    x = (x & 0x3333333333333333u) + (x >> 2 & 0x3333333333333333u);
    return ((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56;
}

static void add_toggles_portably(int32_t count, const word *value, word *previous,
                                 const float *weight, word running, uint64_t *toggles,
                                 float *energy)
{
    typedef float quad __attribute__((vector_size(16)));
    static const quad spread[16] = {
        {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0},
        {0, 1, 1, 0}, {1, 1, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
        {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}};

    /* Half of the lanes at a time, so that the sums stay in registers. */
    for (int first = 0; first < LANES; first += 32) {
        quad sum[8];
        memcpy(sum, energy + first, sizeof sum);
        for (int32_t i = 0; i < count; i++) {
            word lanes = (value[i] ^ previous[i]) >> first;
#pragma GCC unroll 8
            for (int q = 0; q < 8; q++)
                sum[q] += weight[i] * spread[lanes >> 4 * q & 15];
        }
        memcpy(energy + first, sum, sizeof sum);
    }
    for (int32_t i = 0; i < count; i++) {
        toggles[i] += ones((value[i] ^ previous[i]) & running);
        previous[i] = value[i];
    }
}

#if defined(__x86_64__) && !defined(PORTABLE)
#include <immintrin.h>

__attribute__((target("avx512f,avx512bw,popcnt")))
static void add_toggles_with_avx512(int32_t count, const word *value, word *previous,
                                    const float *weight, word running, uint64_t *toggles,
                                    float *energy)
{
    __m512 sum[4];

    memcpy(sum, energy, sizeof sum);
    for (int32_t i = 0; i < count; i++) {
        word lanes = value[i] ^ previous[i];
        __m512 each = _mm512_set1_ps(weight[i]);
#pragma GCC unroll 4
        for (int q = 0; q < 4; q++)
            sum[q] = _mm512_mask_add_ps(sum[q], (__mmask16)(lanes >> 16 * q), sum[q], each);
        toggles[i] += __builtin_popcountll(lanes & running);
        previous[i] = value[i];
    }
    memcpy(energy, sum, sizeof sum);
}

static AddToggles *fastest_add_toggles(void)
{
    return __builtin_cpu_supports("avx512bw") ? add_toggles_with_avx512 : add_toggles_portably;
}
#else
static AddToggles *fastest_add_toggles(void)
{
    return add_toggles_portably;
}
#endif
