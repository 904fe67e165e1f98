#include "kernels/rows/rows.h"

#include "base/contract.h"
#include "vec.h"

namespace gf2ring::GF2RING_ISA {
namespace {

void multiply_add(Word* out, Word c, const Word* a, const Word* b, size_t count, size_t r) {
  GF2RING_REQUIRE(r < kWordBits && count % kMaxVecWords == 0);
  const Vec factor = broadcast(c), mask = broadcast(top_word_mask(r));
  for (size_t i = 0; i < count; i += kVecWords) {
    const Wide product = wide_mul(load(a + i), factor);
    const Vec wrapped = funnel_shr(low(product), high(product), static_cast<unsigned>(r));
    store(out + i, xor_and(b ? wrapped ^ load(b + i) : wrapped, low(product), mask));
  }
}

}  // namespace

const RowKernels row_kernels = {multiply_add};

}  // namespace gf2ring::GF2RING_ISA
