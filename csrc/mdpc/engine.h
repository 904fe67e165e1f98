// The decoder's engines on the host, chosen at run time.
#pragma once

#include "base/scratch.h"
#include "ring/ring.h"

namespace gf2ring::mdpc {

// mdpc/decoder.h and schemes/bike/scheme.h say what the members do. An engine lives in scratch
// memory, and is never destroyed. Its elements are aligned to 64 bytes.
class Engine {
 public:
  virtual size_t words() = 0;
  virtual void mul(Word* out, const Word* a, const Word* b) = 0;
  virtual void mul_many(Word* out, size_t count, const Word* a, size_t a_step, const Word* b,
                        size_t b_step) = 0;
  virtual void inverse(Word* out, const Word* a, size_t count) = 0;

  virtual void load_key(const Word* const h[2], const uint32_t* const support[2]) = 0;
  virtual void enter(Word* x) = 0;
  virtual void leave(Word* x) = 0;
  virtual void add_syndrome(Word* s, const Word* e0, const Word* e1) = 0;
  virtual void load_syndrome(const Word* s) = 0;
  virtual void count(int block) = 0;
  virtual void at_least(Word* out, uint32_t threshold) = 0;
  virtual uint32_t weight(const Word* x) = 0;

 protected:
  ~Engine() = default;
};

// The best engine of the ring's backend, for keys of weight 1 <= d <= r. The ring outlives it.
// With d = 0 it only multiplies and inverts, and takes less memory.
// If `shared` is not 0, it counts the products of all calls of mul_many, which must have one b.
Engine& make_engine(Scratch& scratch, const Ring& ring, size_t d, size_t shared = 0);

}  // namespace gf2ring::mdpc
