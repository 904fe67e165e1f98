#include "ring/support.h"

#include <algorithm>
#include <bit>

#include "base/ct.h"
#include "base/interrupt.h"

namespace gf2ring {

constexpr size_t kLongRun = 1 << 16;  // words or positions between two looks for Ctrl-C

int64_t degree(const Word* a, size_t words) {
  Word top = 0, below = 0;  // the highest nonzero word, and the bits under it
  for (size_t i = 0; i < words; ++i) {
    const Word nonzero = ct::nonzero_mask(a[i]);
    top = ct::select(nonzero, a[i], top);
    below = ct::select<Word>(nonzero, i * kWordBits, below);
  }
  for (unsigned s = 1; s < kWordBits; s *= 2) top |= top >> s;
  return static_cast<int64_t>(below + ct::popcount(top)) - 1;
}

void list_support_vartime(int64_t* out, size_t count, const Word* a, size_t words) {
  for (size_t i = 0; i < words; ++i) {
    for (Word rest = a[i]; rest && count; rest &= rest - 1, --count) {
      *out++ = static_cast<int64_t>(i * kWordBits) + std::countr_zero(rest);
    }
    if (i % kLongRun == kLongRun - 1) poll_interrupt();
  }
}

bool set_support_vartime(Word* out, size_t r, const int64_t* positions, size_t count) {
  std::fill_n(out, words_for(r), 0);
  for (size_t i = 0; i < count; ++i) {
    const auto position = static_cast<uint64_t>(positions[i]);
    const Word bit = Word{1} << position % kWordBits;
    if (position >= r || out[position / kWordBits] & bit) return false;
    out[position / kWordBits] |= bit;
    if (i % kLongRun == kLongRun - 1) poll_interrupt();
  }
  return true;
}

}  // namespace gf2ring
