/* Chooses between the portable C and the assembly in arch/, and lays out what tuned.c passes to the latter.
 * Define TS_ASCON_PORTABLE to use the C everywhere. */
#ifndef TWINSEAL_ASCON_TUNED_H
#define TWINSEAL_ASCON_TUNED_H

#ifndef TS_ASCON_PORTABLE
#if defined(__XTENSA_EL__)
#define TS_ASCON_XTENSA
#elif defined(__riscv) && __riscv_xlen == 32 && !defined(__riscv_32e) && !defined(__riscv_abi_rve)
#define TS_ASCON_RISCV
#elif defined(__thumb2__) && defined(__ARMEL__) && defined(__ARM_FEATURE_UNALIGNED) &&                       \
    __ARM_ARCH_PROFILE == 'M'
#define TS_ASCON_THUMB2
#else
#define TS_ASCON_PORTABLE
#endif
#endif

#define MODE_ABSORB 0
#define MODE_ENCRYPT 1
#define MODE_DECRYPT 2

/* Offsets in a ts_ascon_stream. */
#define STREAM_INPUT 0
#define STREAM_OUTPUT 4
#define STREAM_SIZE 8
#define STREAM_MODE 12

/* Offsets in a ts_ascon_job. */
#define JOB_KEY 0
#define JOB_BLOCK 16
#define JOB_ASSOCIATED 32
#define JOB_TEXT 48

#endif
