#include "curvesmith_binary_points.h"
#include "curvesmith_points.h"

#define BYTES CURVESMITH_FIELD_BYTES

/* A root of z^2 + z = c, if there is one. Ref: IEEE 1363, A.4.7. */
static void solve_quadratic(curvesmith_gf2m z, const curvesmith_gf2m c)
{
    curvesmith_gf2m w, term;

    curvesmith_wipe(z, sizeof(curvesmith_gf2m));
    curvesmith_gf2m_add(w, z, c);
    for (size_t step = 1; step < CURVESMITH_FIELD_BITS; step++) {
        curvesmith_gf2m_multiply(z, z, z);
        curvesmith_gf2m_multiply(w, w, w);
        curvesmith_gf2m_multiply(term, w, curvesmith_equation.odd);
        curvesmith_gf2m_add(z, z, term);
        curvesmith_gf2m_add(w, w, c);
    }
}

int curvesmith_point_is_on_curve(const uint8_t point[CURVESMITH_PUBLIC_KEY_BYTES])
{
    curvesmith_gf2m x, y, side;
    if (!curvesmith_gf2m_load(x, point) || !curvesmith_gf2m_load(y, point + BYTES))
        return 0;
    /* y^2 + x (y + x (x + a)) + b */
    curvesmith_gf2m_add(side, x, curvesmith_equation.a);
    curvesmith_gf2m_multiply(side, side, x);
    curvesmith_gf2m_add(side, side, y);
    curvesmith_gf2m_multiply(side, side, x);
    curvesmith_gf2m_multiply(y, y, y);
    curvesmith_gf2m_add(side, side, y);
    curvesmith_gf2m_add(side, side, curvesmith_equation.b);
    return curvesmith_gf2m_is_zero(side) != 0;
}

unsigned curvesmith_point_sign(const uint8_t point[CURVESMITH_PUBLIC_KEY_BYTES])
{
    curvesmith_gf2m x, y;
    curvesmith_gf2m_load(x, point);
    curvesmith_gf2m_load(y, point + BYTES);
    curvesmith_gf2m_divide(y, y, x);
    return y[0] & 1u;
}

void curvesmith_point_lift(uint8_t point[CURVESMITH_PUBLIC_KEY_BYTES], unsigned sign)
{
    curvesmith_gf2m x, c, z;

    curvesmith_gf2m_load(x, point);
    if (curvesmith_gf2m_is_zero(x)) {
        curvesmith_gf2m_store(point + BYTES, curvesmith_equation.root_b);
        return;
    }
    /* z = y / x is a root of z^2 + z = x + a + b / x^2, and z + 1 is the other. */
    curvesmith_gf2m_multiply(c, x, x);
    curvesmith_gf2m_divide(c, curvesmith_equation.b, c);
    curvesmith_gf2m_add(c, c, x);
    curvesmith_gf2m_add(c, c, curvesmith_equation.a);
    solve_quadratic(z, c);
    z[0] = (z[0] & ~(uint32_t)1) | sign;
    curvesmith_gf2m_multiply(z, z, x);
    curvesmith_gf2m_store(point + BYTES, z);
}

void curvesmith_coordinate_add(uint8_t *sum, const uint8_t *a, const uint8_t *b)
{
    for (size_t index = 0; index < BYTES; index++)
        sum[index] = a[index] ^ b[index];
}
