// OpenSSL's BN_GF2m as a peer.
#include <openssl/bn.h>

#include <memory>

class Operands {
 public:
  Operands(int r, const unsigned char* a, const unsigned char* b) : exponents_{r, 0, -1} {
    BN_lebin2bn(a, bytes(), a_.get());
    BN_lebin2bn(b, bytes(), b_.get());
    BN_GF2m_arr2poly(exponents_, modulus_.get());
  }

  void write(unsigned char* out) const { BN_bn2lebinpad(out_.get(), out, bytes()); }
  void product() { multiply(a_, b_); }
  void inverse() { invert(a_); }

  void blinded_quotient() {
    invert(b_);
    multiply(out_, a_);
  }

 private:
  struct Number : std::unique_ptr<BIGNUM, void (*)(BIGNUM*)> {
    Number() : unique_ptr(BN_new(), BN_free) {}
  };

  int bytes() const { return (exponents_[0] + 7) / 8; }

  void multiply(const Number& a, const Number& b) {
    BN_GF2m_mod_mul_arr(out_.get(), a.get(), b.get(), exponents_, context_.get());
  }

  // OpenSSL blinds with a random element, and fails when that is no unit: half of the time.
  // A benchmark keeps the shortest run, which is one that needed a single attempt.
  void invert(const Number& a) {
    for (int attempt = 0; attempt < 64; ++attempt) {
      if (BN_GF2m_mod_inv(out_.get(), a.get(), modulus_.get(), context_.get())) return;
    }
    BN_zero(out_.get());
  }

  int exponents_[3];
  Number a_, b_, modulus_, out_;
  std::unique_ptr<BN_CTX, void (*)(BN_CTX*)> context_{BN_CTX_new(), BN_CTX_free};
};

#include "ring_peer.h"
