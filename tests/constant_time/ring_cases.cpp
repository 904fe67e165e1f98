// Every operation of the ring, and every row of the method tables.
#include "cases.h"
#include "kernels/counters/correlation.h"
#include "kernels/counters/counters.h"
#include "kernels/short_ring/short_ring.h"
#include "ring/algebra/batch.h"
#include "ring/algebra/correlation.h"
#include "ring/algebra/divisors.h"
#include "ring/algebra/sparse_matrix_vartime.h"
#include "ring/encodings.h"
#include "ring/inverse/inverse_methods.h"
#include "ring/ksquare/ksquare.h"
#include "ring/ksquare/substitution.h"
#include "ring/product/sparse.h"
#include "ring/random_element.h"
#include "schemes/key_blocks.h"

namespace gf2ring::taint {
namespace {

// Within a vector; even; odd and composite; and BIKE's. The schemes bring larger ones.
constexpr size_t kSizes[] = {67, 1000, 4095, 12323};

// Given zeroed room for r words and two secret elements.
using Operation = std::function<void(Word* out, const Word* a, const Word* b)>;

Case on_elements(std::string name, size_t r, Operation operation) {
  return {name + ", r = " + std::to_string(r), [=](Inputs& inputs) {
            const Words a = secret(inputs.element(r)), b = secret(inputs.element(r));
            Words out(r);
            operation(out.data(), a.data(), b.data());
            return as_data(out);
          }};
}

void add_products(Cases& cases, Backend backend, size_t r) {
  size_t index = 0;
  for (const std::string_view name : product_methods()) {
    const Ring ring(r, backend, index++);
    cases.push_back(on_elements("mul " + std::string(name), r,
                                [=](Word* out, auto a, auto b) { ring.mul(out, a, b); }));
  }
}

// Enough for two vectors of products, or two transforms: one records and the other replays.
void add_batches(Cases& cases, Backend backend, size_t r, size_t count) {
  const Ring ring(r, backend);
  for (const bool shared : {false, true}) {
    cases.push_back(on_elements(shared ? "mul by one element" : "mul in a batch", r,
                                [=](Word* out, const Word* a, const Word* b) {
                                  const auto either = [=](size_t i) { return i % 3 ? a : b; };
                                  ring.mul_many(out, count, either, [=](size_t i) {
                                    return shared ? b : either(i + 1);
                                  });
                                }));
  }
}

void add_ksquarings(Cases& cases, Backend backend, size_t r) {
  size_t index = 0;
  for (const KsquareMethod& method : ksquare_methods()) {
    const size_t row = index++;
    if (method.objection(r)) continue;
    const Ring ring(r, backend, 0, row);
    cases.push_back(
        on_elements("ksquare " + std::string(method.name), r, [=](Word* out, auto a, auto) {
          for (const size_t k : {1, 16, 97}) ring.ksquare(out, a, k);
        }));
  }
}

void add_inverses(Cases& cases, Backend backend, size_t r) {
  const Ring ring(r, backend);
  for (const InverseMethod& method : inverse_methods()) {
    if (method.objection(r) || (!method.constant_time && r != kSizes[1])) continue;
    // Blinding declassifies a fresh random product, so no two of its runs are alike.
    const bool blinded = method.name == std::string_view("blinded");
    if (blinded && !kFollowsSecrets) continue;
    // These have no kernel for VPCLMULQDQ, and the rest of avx2 has no probes.
    if (!method.constant_time && avx2_uses_vpclmul()) continue;
    cases.push_back(
        on_elements("inverse " + std::string(method.name), r, [=](Word* out, auto a, auto) {
          const Word is_unit = method.invert(ring, out, a);
          out[r - 1] = is_unit;
        }));
    // The other variable-time methods are leaks that nobody had to plant.
    cases.back().leaks = !method.constant_time && !blinded;
  }
}

void add_operations(Cases& cases, Backend backend, size_t r) {
  const Ring ring(r, backend);
  const size_t words = ring.words();
  const auto add = [&](const char* name, Operation operation) {
    cases.push_back(on_elements(name, r, operation));
  };
  const auto joined = [=](std::initializer_list<const Word*> elements) {
    Words all;
    for (const Word* a : elements) all.insert(all.end(), a, a + words);
    return all;
  };
  add("square", [=](Word* out, auto a, auto) { ring.square(out, a); });
  add("shift", [=](Word* out, auto a, auto) { ring.shift(out, a, r / 3); });
  // It moves single bits if r is small, and otherwise tiles, twice if k shares a factor with r.
  add("substitute", [=](Word* out, auto a, auto) {
    Substitution(ring, 5)(out, a);
    Substitution(ring, 11)(out + words, a);
  });
  add("conjugate", [=](Word* out, auto a, auto) { ring.conjugate(out, a); });
  add("weight",
      [=](Word* out, auto a, auto) { *out = counter_kernels_for(backend).weight(a, words); });
  add("degree",
      [=](Word* out, auto a, auto) { batch::degree(ring, reinterpret_cast<int64_t*>(out), a, 1); });
  add("is_unit", [=](Word* out, auto a, auto) { *out = ring.is_unit(a); });
  add("batch inverse", [=](Word* out, auto a, auto b) {
    const Word all_units = ring.invert_many(out, joined({a, b, a}).data(), 3);
    out[r - 1] = all_units;
  });
  add("gcd", [=](Word* out, auto a, auto b) { gcds(ring, out, joined({a, b}).data(), 2, 1); });
  add("correlate",
      [=](Word* out, auto a, auto b) { correlate(ring, reinterpret_cast<int64_t*>(out), a, b); });

  const std::string size = ", r = " + std::to_string(r);
  constexpr size_t kWeight = 21;
  cases.push_back({"mul_sparse" + size, [=](Inputs& inputs) {
                     const Words b = secret(inputs.element(r, kWeight));
                     Words a = secret(inputs.element(r));
                     mul_sparse(backend, r, a.data(), a.data(), b.data());
                     return as_data(a);
                   }});
  cases.push_back({"key blocks" + size, [=](Inputs& inputs) {
                     const Data seed = secret(inputs.bytes(32));
                     Words blocks(3 * words), quotients(2 * words);
                     const Bytes bytes{seed.data(), seed.size()};
                     const BlockDraw draws[] = {{blocks.data(), 1, 0, bytes},
                                                {&blocks[words], 2, kWeight, bytes}};
                     draw_blocks(ring, draws);
                     divide_blocks(ring, quotients.data(), blocks.data(), 3, 1);
                     return as_data(quotients);
                   }});
  cases.push_back({"random of fixed weight" + size, [=](Inputs& inputs) {
                     const Words draws = secret(inputs.element(kWordBits * kWeight));
                     Words a(words);
                     sample_fixed_weight(ring, a.data(), draws.data(), kWeight);
                     return as_data(a);
                   }});
}

// The operations of ring/algebra/batch.h and their like, on elements that share vectors.
void add_short_batches(Cases& cases, Backend backend, size_t r) {
  constexpr size_t kCount = 18;
  const Ring ring(r, backend);
  const size_t n = ring.words(), all = kCount * n;
  const auto add = [&](const std::string& name, Operation operation) {
    cases.push_back({"batch of " + name + ", r = " + std::to_string(r), [=](Inputs& inputs) {
                       Words elements, out(kCount * r);
                       for (size_t i = 0; i < 2 * kCount; ++i) {
                         for (const Word word : inputs.element(r)) elements.push_back(word);
                       }
                       elements = secret(elements);
                       operation(out.data(), elements.data(), elements.data() + all);
                       return as_data(out);
                     }});
  };
  add("products", [=](Word* out, auto a, auto b) {
    batch::mul(ring, out, a, b, kCount);
    out[2 * all] = batch::invert(ring, out + all, a, kCount);
    if (batch::share_products(ring, kCount)) {
      short_ring_kernels_for(backend).matmul(out + 3 * all, a, b, 2, 2, 9, r);
    }
  });
  add("linear maps", [=](Word* out, auto a, auto) {
    batch::square(ring, out, a, kCount, 2);
    batch::shift(ring, out + all, a, kCount, r - 3);
    batch::conjugate(ring, out + 2 * all, a, kCount);
    batch::substitute(ring, out + 3 * all, a, kCount, 6);
    Words monomials(2 * n);
    monomials[0] = monomials[2 * n - 1] = 4;
    SparseMatrixVartime(ring, monomials.data(), 2, 1).multiply(out + 4 * all, a);
  });
  add("measures", [=](Word* out, auto a, auto b) {
    batch::weight(ring, reinterpret_cast<int64_t*>(out), a, kCount);
    batch::degree(ring, reinterpret_cast<int64_t*>(out + kCount), a, kCount);
    batch::equal(ring, reinterpret_cast<bool*>(out + 2 * kCount), a, b, kCount);
    batch::equal(ring, reinterpret_cast<bool*>(out + 3 * kCount), a, b, 1);
    to_coefficients(ring, reinterpret_cast<uint8_t*>(out + 4 * kCount), a, 3);
    to_packed(ring, reinterpret_cast<uint8_t*>(out + 4 * kCount + r), a, 3, true);
  });
  add("strings", [=](Word* out, auto a, auto b) {
    const StringKernels& strings = string_kernels_for(backend);
    strings.both(out, a, b, all);
    Data bytes(all * kWordBits);
    strings.unpack(bytes.data(), a, all);
    out[2 * all] = strings.pack(out + all, bytes.data(), all);
  });
  add("correlations", [=](Word* out, auto a, auto b) {
    batch::correlate(ring, reinterpret_cast<int64_t*>(out), a, b, 9);
    string_kernels_for(backend).sum_rows(out + 9 * r, a, kCount, n);
  });
  add("divisors", [=](Word* out, auto a, auto) {
    are_units(ring, out, a, 5);
    gcds(ring, out + 5, a, 2, 5);
    if (r <= kMaxBezoutR) {
      short_ring_kernels_for(backend).bezout(out + 5, out + all, out + 2 * all, a, 5, r);
    }
  });
  cases.push_back(
      {"batch of random elements, r = " + std::to_string(r), [=](Inputs& inputs) {
         const Data seed = secret(inputs.bytes(32));
         Words out(3 * all);
         draw_elements(ring, out.data(), 0, 9, {{}, false, {seed.data(), seed.size()}});
         // One unit, since the traces follow only what is revealed a word at a time.
         draw_elements(ring, out.data() + 2 * all, 0, 1, {{}, true, {seed.data(), seed.size()}});
         draw_elements(ring, out.data() + all, 0, 9, {5, false, {seed.data(), seed.size()}});
         return as_data(out);
       }});
}

}  // namespace

void add_ring_cases(Cases& cases, Backend backend) {
  for (const size_t r : kSizes) {
    add_products(cases, backend, r);
    add_ksquarings(cases, backend, r);
    add_inverses(cases, backend, r);
    add_operations(cases, backend, r);
  }
  if (backend != Backend::m4_ref) {
    for (const size_t r : {31, 96, 195}) add_short_batches(cases, backend, r);
    add_batches(cases, backend, 4095, 17);
    add_batches(cases, backend, 164'000, 2);  // two transforms, and a product of the top words
    if (backend == Backend::avx512) {         // the FFT over GF(256), with its narrower tiles
      for (const size_t r : {8'700, 16'411, 24'659}) add_batches(cases, backend, r, 2);
    }
  }
  // `correlate` takes this kernel only at far larger r. At this one, its transform has leaves of
  // three terms and wraps round, and the transform of the top terms has leaves of four.
  cases.push_back(on_elements("long correlation", 1600, [=](Word* out, auto a, auto b) {
    long_correlation_kernels_for(backend).convolve(reinterpret_cast<int64_t*>(out), a, b, 1600);
  }));
  add_ksquarings(cases, backend, 32771);  // large enough that "auto" takes tiles
}

}  // namespace gf2ring::taint
