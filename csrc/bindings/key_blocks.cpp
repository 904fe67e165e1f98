// gf2ring._core.key_blocks: the steps of the papers' key generation, a call for each.
#include "schemes/key_blocks.h"

#include "base/scratch.h"
#include "bindings/kem.h"

namespace gf2ring::bindings {
namespace {

// A weight of zero stands for uniform elements.
Array<Word> draw_key_blocks(const Ring& ring, size_t count, size_t weight, const py::bytes& seed) {
  require_sizes(count <= kMaxKeyBlocks && weight <= ring.r());
  Array<Word> out({count, ring.words()});
  Word* const blocks = out.mutable_data();
  const Bytes bytes = view(seed);
  {
    const NativeWork work(static_cast<double>(count * ring.words() * larger(weight / 16, 16)));
    const WipeScratch wipe;
    draw_blocks(ring, blocks, count, weight ? std::optional(weight) : std::nullopt, bytes);
  }
  return out;
}

Array<Word> divide_key_blocks(const Ring& ring, const Array<Word>& blocks, size_t divisor) {
  require_sizes(blocks.ndim() == 2 && static_cast<size_t>(blocks.shape(1)) == ring.words() &&
                divisor < static_cast<size_t>(blocks.shape(0)));
  const auto count = static_cast<size_t>(blocks.shape(0));
  Array<Word> out({count - 1, ring.words()});
  Word* const quotients = out.mutable_data();
  const Word* const data = blocks.data();
  {
    const NativeWork work(20 * ring.mul_cost());
    const WipeScratch wipe;
    divide_blocks(ring, quotients, data, count, divisor);
  }
  return out;
}

const Submodule key_blocks_module("key_blocks", [](py::module_& m) {
  m.def("draw", draw_key_blocks);
  m.def("divide", divide_key_blocks);
});

}  // namespace
}  // namespace gf2ring::bindings
