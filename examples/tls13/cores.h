/* The cores behind PSA. This is all that a board would replace. */
#ifndef CORES_H
#define CORES_H

#include "psa/crypto.h"

psa_status_t cores_attach(void);

/* The lifetime that puts a P-256 key in a slot that nothing reads. */
psa_key_lifetime_t cores_key_slot(void);

/* Print the commands and the clocks that each core has had since they were cleared. */
void cores_print_counts(void);
void cores_clear_counts(void);

#endif
