/* BIKE version 5.1, levels 1 and 3, for microcontrollers. See docs/firmware.md.
 *
 * There is no heap and no global state. Each call takes a workspace of at least the number of
 * 64-bit words given below, and leaves what it used of it zero. Byte buffers need no alignment,
 * and no two buffers may overlap. A call that fails writes nothing.
 */
#ifndef GF2RING_BIKE_H
#define GF2RING_BIKE_H

#include <stddef.h>
#include <stdint.h>

#define GF2RING_BIKE_RANDOMNESS_BYTES 64
#define GF2RING_BIKE_SHARED_SECRET_BYTES 32

#define GF2RING_BIKE1_PUBLIC_KEY_BYTES 1541
#define GF2RING_BIKE1_SECRET_KEY_BYTES 5223
#define GF2RING_BIKE1_CIPHERTEXT_BYTES 1573
#define GF2RING_BIKE1_KEYGEN_WORDS 2496
#define GF2RING_BIKE1_ENCAPS_WORDS 2496
#define GF2RING_BIKE1_DECAPS_WORDS 7936

#define GF2RING_BIKE3_PUBLIC_KEY_BYTES 3083
#define GF2RING_BIKE3_SECRET_KEY_BYTES 10105
#define GF2RING_BIKE3_CIPHERTEXT_BYTES 3115
#define GF2RING_BIKE3_KEYGEN_WORDS 4864
#define GF2RING_BIKE3_ENCAPS_WORDS 4864
#define GF2RING_BIKE3_DECAPS_WORDS 16000

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  GF2RING_BIKE_OK = 0,
  GF2RING_BIKE_BAD_LEVEL,       /* neither 1 nor 3 */
  GF2RING_BIKE_SMALL_WORKSPACE, /* fewer words than this level and operation need */
  GF2RING_BIKE_BAD_PADDING      /* an unused bit is set in the public key or the ciphertext */
} gf2ring_bike_status;

/* `randomness` must be fresh for each call, from a cryptographic generator. */
gf2ring_bike_status gf2ring_bike_keygen(int level, uint8_t* public_key, uint8_t* secret_key,
                                        const uint8_t* randomness, uint64_t* workspace,
                                        size_t workspace_words);

gf2ring_bike_status gf2ring_bike_encaps(int level, uint8_t* ciphertext, uint8_t* shared_secret,
                                        const uint8_t* public_key, const uint8_t* randomness,
                                        uint64_t* workspace, size_t workspace_words);

/* A well-formed but wrong ciphertext is no error: it gives an unrelated secret. The secret key is
 * trusted to be what key generation made. */
gf2ring_bike_status gf2ring_bike_decaps(int level, uint8_t* shared_secret,
                                        const uint8_t* secret_key, const uint8_t* ciphertext,
                                        uint64_t* workspace, size_t workspace_words);

#ifdef __cplusplus
}
#endif

#endif
