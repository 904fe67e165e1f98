// NTL's GF2X as a peer.
#include <NTL/GF2X.h>

class Operands {
 public:
  Operands(int r, const unsigned char* a, const unsigned char* b)
      : r_(r), a_(NTL::GF2XFromBytes(a, bytes())), b_(NTL::GF2XFromBytes(b, bytes())) {
    NTL::SetCoeff(modulus_, r);
    NTL::SetCoeff(modulus_, 0);
  }

  void write(unsigned char* out) const { NTL::BytesFromGF2X(out, out_, bytes()); }
  void product() { multiply(out_, a_, b_); }
  void inverse() { NTL::InvMod(out_, a_, modulus_); }

  // a / b, with b hidden behind a random element of odd weight, as DGK do (section 5).
  void blinded_quotient() {
    NTL::GF2X blind = NTL::random_GF2X(r_);
    if (NTL::weight(blind) % 2 == 0) blind += 1;
    multiply(out_, b_, blind);
    NTL::InvMod(out_, out_, modulus_);
    multiply(out_, out_, blind);
    multiply(out_, out_, a_);
  }

 private:
  long bytes() const { return (r_ + 7) / 8; }

  // Folding the high half onto the low one is faster than NTL's general MulMod.
  void multiply(NTL::GF2X& out, const NTL::GF2X& a, const NTL::GF2X& b) {
    NTL::mul(wide_, a, b);
    NTL::trunc(out, wide_, r_);
    wide_ >>= r_;
    out += wide_;
  }

  long r_;
  NTL::GF2X a_, b_, modulus_, wide_, out_;
};

#include "ring_peer.h"
