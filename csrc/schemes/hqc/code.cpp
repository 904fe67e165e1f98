// The kernels know one field and one bit order. Each version's code is that code, after a linear
// change of its symbols.
#include "schemes/hqc/code.h"

#include <array>
#include <cstring>

#include "base/bytes.h"
#include "base/ct.h"
#include "base/scratch.h"

namespace gf2ring::hqc {
namespace {

constexpr Word kEveryByte = 0x0101010101010101;

// For the public tables alone.
uint8_t multiply_vartime(unsigned a, unsigned b) {
  unsigned product = 0;
  for (; b; b >>= 1, a = a << 1 ^ (a >> 7) * 0x11B) product ^= b & 1 ? a : 0;
  return static_cast<uint8_t>(product);
}

}  // namespace

Code::Code(const Level& level, const Version& version, Backend backend)
    : level_(level),
      version_(version),
      kernels_(hqc_code_kernels_for(backend)),
      symbol_words_(round_up(level.n1, kRowUnit) / 8) {
  fill_tables();
}

void Code::fill_tables() {
  const size_t k = level_.k, n1 = level_.n1, delta = level_.delta(), checks = n1 - k;
  const size_t check_row = round_up(checks, kRowUnit), message_row = round_up(k, kRowUnit);
  tables_.resize(((k + n1) * check_row + (delta + 2) * message_row) / kRowUnit);
  uint8_t* const parity = reinterpret_cast<uint8_t*>(tables_.data());
  uint8_t* const powers = parity + k * check_row;
  uint8_t* const points = powers + n1 * check_row;
  uint8_t* const forney = points + (delta + 1) * message_row;
  outer_ = {k, n1, delta, {parity, check_row}, {powers, check_row}, {points, message_row}, forney};

  std::array<uint8_t, 255> power{1};
  for (size_t i = 1; i < 255; ++i) power[i] = multiply_vartime(power[i - 1], 3);

  std::array<uint8_t, kMaxN1> generator{1};
  for (size_t root = 1; root <= checks; ++root) {
    for (size_t j = root + 1; j-- > 0;) {
      generator[j] = multiply_vartime(generator[j], power[root]) ^ (j ? generator[j - 1] : 0);
    }
  }
  std::memcpy(parity, generator.data(), checks);
  for (size_t i = 1; i < k; ++i) {
    const uint8_t* previous = parity + (i - 1) * check_row;
    for (size_t j = 0; j < checks; ++j) {
      parity[i * check_row + j] =
          multiply_vartime(generator[j], previous[checks - 1]) ^ (j ? previous[j - 1] : 0);
    }
  }

  for (size_t i = 0; i < n1; ++i) {
    for (size_t j = 0; j < 2 * delta; ++j) powers[i * check_row + j] = power[i * (j + 1) % 255];
  }
  for (size_t i = 0; i < k; ++i) {
    const size_t log_z = 255 - (checks + i);
    for (size_t j = 0; j <= delta; ++j) points[j * message_row + i] = power[log_z * j % 255];
    forney[i] = power[log_z * (2 * delta + 1) % 255];
  }
}

// Putting t + 1 for t turns 0x11D into 0x11B and 2 into 3, and back again.
void Code::change_field(Word* symbols) const {
  if (version_.aes_field) return;
  for (size_t i = 0, words = symbol_words_; i < words; ++i) {
    symbols[i] ^= symbols[i] >> 1 & 0x55 * kEveryByte;
    symbols[i] ^= symbols[i] >> 2 & 0x33 * kEveryByte;
    symbols[i] ^= symbols[i] >> 4 & 0x0F * kEveryByte;
  }
}

// Reversing each byte complements a Reed-Muller word if its symbol's low 3 bits have odd parity.
void Code::change_bit_order(Word* symbols) const {
  if (!version_.reversed_bytes) return;
  for (size_t i = 0, words = symbol_words_; i < words; ++i) {
    symbols[i] ^= (symbols[i] << 7 ^ symbols[i] << 6 ^ symbols[i] << 5) & 0x80 * kEveryByte;
  }
}

void Code::add_codeword(Word* words, const uint8_t* message) const {
  Scratch scratch;
  Word* const own_message = scratch.zeroed_words(symbol_words_);
  Word* const symbols = scratch.zeroed_words(symbol_words_);
  std::memcpy(own_message, message, level_.k);
  change_field(own_message);
  kernels_.parity(as_bytes(symbols), as_bytes(own_message), outer_);
  change_field(symbols);
  std::memcpy(as_bytes(symbols) + (level_.n1 - level_.k), message, level_.k);
  change_bit_order(symbols);

  // Bit j of row b is bit b of j.
  constexpr Word kRows[] = {0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                            0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
  const size_t n1 = level_.n1, copies = level_.copies;
  for (size_t i = 0; i < n1; ++i) {
    const Word symbol = as_bytes(symbols)[i];
    Word low = ct::bit_mask(symbol >> 7);
    GF2RING_UNROLL
    for (size_t b = 0; b < 6; ++b) low ^= kRows[b] & ct::bit_mask(symbol >> b);
    const Word high = low ^ ct::bit_mask(symbol >> 6);
    for (size_t copy = 0; copy < copies; ++copy, words += 2) {
      words[0] ^= low;
      words[1] ^= high;
    }
  }
}

void Code::decode(uint8_t* message, const Word* words) const {
  Scratch scratch;
  Word* const symbols = scratch.zeroed_words(symbol_words_);
  Word* const corrected = scratch.zeroed_words(symbol_words_);
  kernels_.decode_blocks(as_bytes(symbols), words, level_.n1, level_.copies);
  change_bit_order(symbols);
  change_field(symbols);
  kernels_.find_errors(as_bytes(corrected), as_bytes(symbols), outer_);
  const uint8_t* received = as_bytes(symbols) + (level_.n1 - level_.k);
  for (size_t i = 0; i < level_.k; ++i) as_bytes(corrected)[i] ^= received[i];
  change_field(corrected);
  std::memcpy(message, corrected, level_.k);
}

}  // namespace gf2ring::hqc
