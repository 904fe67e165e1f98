#include "planted.h"

#include "vec.h"

namespace gf2ring::GF2RING_ISA {
namespace {

volatile Word table[16];
volatile Word modulus = 12323;

// The secret reaches each leak through the backend's vectors.
Word mixed(const Word* secret) {
  const Vec a = load(secret);
  return sum_of_words(xor3(a, shr(a, 7), low(wide_square(a))));
}

Word branch(const Word* secret) {
  const Word value = mixed(secret);
  // On several bits, since a trace sees a branch only if its trials go both ways.
  for (unsigned bit = 0; bit < 16; ++bit) {
    if (value >> bit & 1) table[bit] = 1;
  }
  return value;
}

Word index(const Word* secret) {
  const Word value = mixed(secret);
  return value ^ table[value & 15];
}

Word divisor(const Word* secret) { return ~Word{0} / (mixed(secret) | 1); }

Word dividend(const Word* secret) { return mixed(secret) % modulus; }

}  // namespace

const PlantedLeaks planted_leaks = {branch, index, divisor, dividend};

}  // namespace gf2ring::GF2RING_ISA
