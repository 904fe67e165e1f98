// Every operation of the ring, and every row of the method tables.
#include "cases.h"
#include "kernels/counters/counters.h"
#include "ring/algebra/correlation.h"
#include "ring/inverse/divsteps.h"
#include "ring/inverse/inverse_methods.h"
#include "ring/ksquare/ksquare.h"
#include "ring/ksquare/substitution.h"
#include "ring/product/sparse.h"
#include "ring/random_element.h"
#include "ring/support.h"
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
  // It moves single bits if r is small or shares a factor with k, and otherwise tiles.
  add("substitute", [=](Word* out, auto a, auto) {
    Substitution(ring, 5)(out, a);
    Substitution(ring, 11)(out + words, a);
  });
  add("conjugate", [=](Word* out, auto a, auto) { ring.conjugate(out, a); });
  add("weight",
      [=](Word* out, auto a, auto) { *out = counter_kernels_for(backend).weight(a, words); });
  add("degree", [=](Word* out, auto a, auto) { *out = degree(a, words); });
  add("is_unit", [=](Word* out, auto a, auto) { *out = ring.is_unit(a); });
  add("batch inverse", [=](Word* out, auto a, auto b) {
    const Word all_units = ring.invert_many(out, joined({a, b, a}).data(), 3);
    out[r - 1] = all_units;
  });
  add("gcd",
      [=](Word* out, auto a, auto b) { gcd_with_modulus(ring, out, joined({a, b}).data(), 2); });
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

}  // namespace

void add_ring_cases(Cases& cases, Backend backend) {
  for (const size_t r : kSizes) {
    add_products(cases, backend, r);
    add_ksquarings(cases, backend, r);
    add_inverses(cases, backend, r);
    add_operations(cases, backend, r);
  }
  if (backend != Backend::m4_ref) {
    add_batches(cases, backend, 4095, 17);
    add_batches(cases, backend, 164'000, 2);  // two transforms, and a product of the top words
    if (backend == Backend::avx512) {  // the FFT over GF(256), with its two middle sizes of tile
      for (const size_t r : {16'411, 24'659}) add_batches(cases, backend, r, 2);
    }
  }
  add_ksquarings(cases, backend, 32771);  // large enough that "auto" takes tiles
}

}  // namespace gf2ring::taint
