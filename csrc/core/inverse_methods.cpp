#include "core/divsteps.h"
#include "core/fermat.h"
#include "core/methods.h"
#include "core/subfield.h"

namespace gf2ring {
namespace {

constexpr InverseMethod kMethods[] = {
    {"fermat", true, fermat_objection, invert_fermat, fermat_cost},
    {"bernstein_yang", true, no_objection, invert_bernstein_yang, bernstein_yang_cost},
    {"subfield", true, subfield_objection, invert_subfield, subfield_cost},
};

}  // namespace

std::span<const InverseMethod> inverse_methods() { return kMethods; }

}  // namespace gf2ring
