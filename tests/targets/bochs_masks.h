// Included first in the builds of `make bochs`. Bochs 2.7 applies GF2P8AFFINEQB's mask to words,
// where processors apply it to bytes. So a masked move follows the unmasked instruction here.
#pragma once

#include <immintrin.h>

#undef _mm512_mask_gf2p8affine_epi64_epi8
#define _mm512_mask_gf2p8affine_epi64_epi8(old, mask, bytes, matrices, constant) \
  __extension__({                                                                \
    __m512i unmasked = _mm512_gf2p8affine_epi64_epi8(bytes, matrices, constant); \
    __asm__("" : "+v"(unmasked)); /* or the compiler would join the two */       \
    _mm512_mask_mov_epi8(old, mask, unmasked);                                   \
  })
