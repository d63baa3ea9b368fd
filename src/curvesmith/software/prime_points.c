#include "curvesmith_prime_points.h"
#include "curvesmith_points.h"

#define BYTES CURVESMITH_FIELD_BYTES
#define PRIME (&curvesmith_prime)

/* Every value here is multiplied by R. Return whether the number was reduced. */
static int load(curvesmith_number a, const uint8_t *bytes)
{
    curvesmith_number_load(a, bytes, BYTES);
    const int reduced = curvesmith_number_is_less(a, curvesmith_prime.value) != 0;
    curvesmith_mod_scale(PRIME, a);
    return reduced;
}

static void multiply(curvesmith_number product, const curvesmith_number a,
                     const curvesmith_number b)
{
    curvesmith_mod_multiply(PRIME, product, a, b);
}

static void right_side(curvesmith_number side, const curvesmith_number x)
{
    multiply(side, x, x);
    curvesmith_mod_add(PRIME, side, side, curvesmith_equation.a);
    multiply(side, side, x);
    curvesmith_mod_add(PRIME, side, side, curvesmith_equation.b);
}

/* A root of a square, by Tonelli and Shanks. Throughout, root^2 = square * error. Each step halves
 * the bound on the order of `error`, and the order of `unity` is twice that bound. */
static void square_root(curvesmith_number root, const curvesmith_number square)
{
    static const uint8_t first[BYTES] = {[BYTES - 1] = 1};
    curvesmith_number error, unity, one, probe;

    load(one, first);
    curvesmith_mod_power(PRIME, error, square, curvesmith_equation.half_odd);
    multiply(root, error, square);
    multiply(error, error, root);
    multiply(unity, curvesmith_equation.unity, one);
    for (unsigned twos = curvesmith_equation.twos; twos > 1; twos--) {
        multiply(probe, error, one);
        for (unsigned squarings = twos - 2; squarings; squarings--)
            multiply(probe, probe, probe);
        const int is_off = !curvesmith_number_is_equal(probe, one);
        if (is_off)
            multiply(root, root, unity);
        multiply(unity, unity, unity);
        if (is_off)
            multiply(error, error, unity);
    }
}

int curvesmith_point_is_on_curve(const uint8_t point[CURVESMITH_PUBLIC_KEY_BYTES])
{
    curvesmith_number x, y, side;
    if (!load(x, point) || !load(y, point + BYTES))
        return 0;
    right_side(side, x);
    multiply(y, y, y);
    return curvesmith_number_is_equal(y, side) != 0;
}

unsigned curvesmith_point_sign(const uint8_t point[CURVESMITH_PUBLIC_KEY_BYTES])
{
    return point[2 * BYTES - 1] & 1u;
}

void curvesmith_point_lift(uint8_t point[CURVESMITH_PUBLIC_KEY_BYTES], unsigned sign)
{
    curvesmith_number x, y, side;
    load(x, point);
    right_side(side, x);
    square_root(y, side);
    curvesmith_mod_unscale(PRIME, y);
    if ((y[0] & 1u) != sign)
        curvesmith_mod_negate(PRIME, y);
    curvesmith_number_store(point + BYTES, BYTES, y);
}

void curvesmith_coordinate_add(uint8_t *sum, const uint8_t *a, const uint8_t *b)
{
    curvesmith_number terms[2];
    curvesmith_number_load(terms[0], a, BYTES);
    curvesmith_number_load(terms[1], b, BYTES);
    curvesmith_mod_add(PRIME, terms[0], terms[0], terms[1]);
    curvesmith_number_store(sum, BYTES, terms[0]);
    curvesmith_wipe(terms, sizeof terms);
}
