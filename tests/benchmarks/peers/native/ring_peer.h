// The C interface to a peer's arithmetic modulo x^r - 1. The including file defines `Operands`.
//
// Elements cross it as ceil(r / 8) little-endian bytes. They are converted once, and each
// operation repeats n times, so that a benchmark times the peer's kernel alone.
#pragma once

#include <cstddef>

namespace {

void repeat(size_t n, Operands* operands, void (Operands::*operation)()) {
  while (n-- > 0) (operands->*operation)();
}

}  // namespace

extern "C" {

Operands* peer_new(int r, const unsigned char* a, const unsigned char* b) {
  return new Operands(r, a, b);
}
void peer_free(Operands* operands) { delete operands; }
void peer_result(const Operands* operands, unsigned char* out) { operands->write(out); }

void peer_product(size_t n, Operands* operands) { repeat(n, operands, &Operands::product); }
void peer_inverse(size_t n, Operands* operands) { repeat(n, operands, &Operands::inverse); }
void peer_blinded_quotient(size_t n, Operands* operands) {
  repeat(n, operands, &Operands::blinded_quotient);
}
}
