#include "ring/support.h"

#include <algorithm>
#include <bit>

#include "base/interrupt.h"

namespace gf2ring {

constexpr size_t kLongRun = 1 << 16;  // words or positions between two looks for Ctrl-C

void list_support_vartime(int64_t* out, size_t count, const Word* a, size_t words) {
  for (size_t i = 0; i < words; ++i) {
    for (Word rest = a[i]; rest && count; rest &= rest - 1, --count) {
      *out++ = static_cast<int64_t>(i * kWordBits) + std::countr_zero(rest);
    }
    if (i % kLongRun == kLongRun - 1) poll_interrupt();
  }
}

bool set_supports_vartime(Word* out, size_t r, const int64_t* positions, size_t weight,
                          size_t count) {
  std::fill_n(out, count * words_for(r), 0);
  for (; count > 0; --count, out += words_for(r)) {
    for (size_t i = 0; i < weight; ++i) {
      const auto position = static_cast<uint64_t>(*positions++);
      const Word bit = Word{1} << position % kWordBits;
      if (position >= r || out[position / kWordBits] & bit) return false;
      out[position / kWordBits] |= bit;
      if (i % kLongRun == kLongRun - 1) poll_interrupt();
    }
  }
  return true;
}

void set_monomials(Word* out, size_t r, const int64_t* positions, size_t count) {
  const size_t n = words_for(r);
  std::fill_n(out, count * n, 0);
  for (size_t i = 0; i < count; ++i) {
    const Word present = positions[i] >= 0, position = positions[i] & (0 - present);
    out[i * n + position / kWordBits] = present << position % kWordBits;
  }
}

}  // namespace gf2ring
