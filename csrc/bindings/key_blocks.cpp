// gf2ring._core.key_blocks: the papers' key generation, in one call.
#include "schemes/key_blocks.h"

#include "base/secret_work.h"
#include "bindings/kem.h"
#include "kernels/keccak/keccak.h"

namespace gf2ring::bindings {
namespace {

constexpr size_t kDrawSeedBytes = 32;

// Returns a batch for each request (label, count, weight), whose seed is SHAKE256(label, tail). If
// `seeded`, that is read as an integer, which has no zero bytes at its end. With a divisor, one
// more batch follows: the rest of the first one, divided by that element of it.
py::list make_key_blocks(const Ring& ring, const py::tuple& requests, const py::bytes& tail,
                         bool seeded, int divisor) {
  const size_t count = requests.size();
  require_sizes(0 < count && count <= kMaxKeyBlocks);
  py::list batches;
  const auto new_batch = [&](size_t rows) {
    Array<Word> batch({rows, ring.words()});
    batches.append(batch);
    return batch.mutable_data();
  };
  BlockDraw draws[kMaxKeyBlocks];
  keccak::Job jobs[kMaxKeyBlocks];
  size_t total = 0;
  for (size_t i = 0; i < count; ++i) {
    const auto [label, rows, weight] = requests[i].cast<std::tuple<py::bytes, size_t, size_t>>();
    require_sizes(rows <= kMaxKeyBlocks - total && weight <= ring.r());
    total += rows;
    draws[i] = {new_batch(rows), rows, weight, {}};
    jobs[i] = {keccak::kShake256, {view(label), view(tail)}, nullptr, kDrawSeedBytes};
  }
  require_sizes(divisor < static_cast<int>(draws[0].count));
  Word* const quotients = divisor < 0 ? nullptr : new_batch(draws[0].count - 1);
  {
    const NativeWork work(20 * ring.mul_cost());
    const SecretWork secret;
    Scratch scratch;
    for (size_t i = 0; i < count; ++i)
      jobs[i].out = static_cast<uint8_t*>(scratch.bytes(kDrawSeedBytes));
    keccak::run(keccak_kernels_for(ring.backend()), jobs, count);
    for (size_t i = 0; i < count; ++i) {
      Bytes& seed = draws[i].seed = {jobs[i].out, kDrawSeedBytes};
      while (seeded && seed.size > 0 && seed.data[seed.size - 1] == 0) --seed.size;
    }
    draw_blocks(ring, {draws, count});
    if (quotients) divide_blocks(ring, quotients, draws[0].out, draws[0].count, divisor);
  }
  return batches;
}

const Submodule key_blocks_module("key_blocks",
                                  [](py::module_& m) { m.def("make", make_key_blocks); });

}  // namespace
}  // namespace gf2ring::bindings
