#include "ring/inverse/inverse_methods.h"
#include "ring/inverse/divsteps.h"
#include "ring/inverse/euclid_vartime.h"
#include "ring/inverse/fermat.h"
#include "ring/inverse/lifting.h"
#include "ring/inverse/subfield.h"

namespace gf2ring {
namespace {

constexpr InverseMethod kMethods[] = {
    {"fermat", true, fermat_objection, invert_fermat, fermat_cost},
    {"bernstein_yang", true, no_objection, invert_bernstein_yang, bernstein_yang_cost},
    {"euclid", false, no_objection, invert_euclid_vartime, nullptr},
    {"brunner", false, no_objection, invert_brunner_vartime, nullptr},
    {"kobayashi", false, no_objection, invert_kobayashi_vartime, nullptr},
    {"blinded", false, no_objection, invert_blinded_vartime, nullptr},
    {"subfield", true, subfield_objection, invert_subfield, subfield_cost},
    {"fermat_bp", true, fermat_objection, invert_fermat_bp, nullptr},
    {"lifting", true, no_objection, invert_lifting, lifting_cost},
};

}  // namespace

std::span<const InverseMethod> inverse_methods() { return kMethods; }

}  // namespace gf2ring
