// gf2ring._core.chains: addition chains, and inverses that follow one.
#include <pybind11/stl.h>

#include <atomic>

#include "base/ct.h"
#include "bindings/batch.h"
#include "bindings/tabulate.h"
#include "ring/inverse/chain_search.h"
#include "ring/inverse/fermat.h"
#include "ring/inverse/subfield.h"

namespace gf2ring::bindings {
namespace {

// Each row of `steps` holds the fields of a ChainStep. None if an element is no unit.
py::object invert_along(const Ring& ring, const py::array& words, const Array<uint32_t>& steps,
                        size_t threads) {
  if (fermat_objection(ring.r()) || steps.size() % 4) throw py::value_error("no such chain");
  std::vector<ChainStep> chain;
  for (const uint32_t* s = steps.data(); s != steps.data() + steps.size(); s += 4) {
    chain.push_back({s[0], s[1], s[2], s[3]});
  }
  const Batch a(words, ring);
  std::atomic<bool> all_units = true;
  const double ns = 2 * chain.size() * ring.mul_cost();
  const auto out = tabulate<Word>(a.shape(), ring.words(), ns, threads, [&](Word* y, size_t i) {
    // Callers are told whether an element is a unit.
    if (!ct::declassified(invert_by_steps(ring, y, a[i], chain))) all_units = false;
  });
  return all_units ? py::object(out) : py::none();
}

const Submodule chains_module("chains", [](py::module_& m) {
  m.def("searched_chain", [](uint32_t n) {
    if (n == 0) throw py::value_error("no such chain");
    return searched_chain(n);
  });
  m.def("subfield_chain", [](const Ring& ring) {
    if (subfield_objection(ring.r())) throw py::value_error("the method does not apply");
    const SubfieldChain chain = subfield_chain(ring);
    return py::make_tuple(chain.s, chain.addends);
  });
  m.def("invert_along", invert_along);
});

}  // namespace
}  // namespace gf2ring::bindings
