/* For the driver: what SEC 1's encoding and key slots ask of a field. No point here is secret. */
#ifndef CURVESMITH_POINTS_H
#define CURVESMITH_POINTS_H

#include "curvesmith_protocols.h"

/* Whether the point is reduced and on the curve. */
int curvesmith_point_is_on_curve(const uint8_t point[CURVESMITH_PUBLIC_KEY_BYTES]);

/* The bit that tells a point from its negative. */
unsigned curvesmith_point_sign(const uint8_t point[CURVESMITH_PUBLIC_KEY_BYTES]);

/* Given x, write the y that has this sign. If there is none, y is any number. */
void curvesmith_point_lift(uint8_t point[CURVESMITH_PUBLIC_KEY_BYTES], unsigned sign);

/* Add two reduced coordinates. No branch or address depends on them. */
void curvesmith_coordinate_add(uint8_t *sum, const uint8_t *a, const uint8_t *b);

#endif
