/* What PSA wants by default, and the core does not do. */
#undef PSA_WANT_ALG_JPAKE
#undef PSA_WANT_ECC_BRAINPOOL_P_R1_256
#undef PSA_WANT_ECC_BRAINPOOL_P_R1_384
#undef PSA_WANT_ECC_BRAINPOOL_P_R1_512
#undef PSA_WANT_ECC_MONTGOMERY_448
#undef PSA_WANT_ECC_SECP_K1_192
#undef PSA_WANT_ECC_SECP_R1_192
#undef PSA_WANT_ECC_SECP_R1_224
#undef PSA_WANT_ECC_SECP_R1_521

/* The core has this curve too, so the suites must not expect it to be refused. */
#define PSA_WANT_ECC_TWISTED_EDWARDS_255 1
