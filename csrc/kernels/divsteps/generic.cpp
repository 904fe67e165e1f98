// Recursive divsteps. For f with constant term 1, one step takes (delta, f, g) to
//
//   (1 - delta, g, (g + f) / x)       if delta > 0 and g(0) = 1,
//   (1 + delta, f, (g + g(0) f) / x)  otherwise.
//
// From delta = 1, deg f <= r and deg g < r, any n >= 2r steps end with g = 0 and f = gcd(f, g).
// If deg f was r, then delta ends as n - 2r + 1 + 2 deg gcd. The steps work from the low end, so
// nothing is mirrored here, and their effect is a matrix: x^n (f_n, g_n) = M (f, g), of degree at
// most n. It depends on f and g modulo x^n alone, which is what lets the work be halved.
#include "kernels/divsteps/divsteps.h"

#include "base/contract.h"
#include "base/ct.h"
#include "kernels/divsteps/matrix_product.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Between limbs delta is odd, and is held as `lead` = -(delta + 1) / 2: negative when delta > 0.
constexpr Word lead_of(size_t delta) { return Word{0} - (delta + 1) / 2; }

// The matrix of one limb of steps.
//
// The definition divides g by x. Here f is multiplied by x instead, so step i looks at bit i of g,
// and (f, g) changes by the same row operations as each column of the matrix. (u, q) is the first
// column. The second needs no words of its own. It starts in the low bits of f and g, with the
// input two bits above it, and after i steps it has grown to i + 1 bits while the input's low i
// bits have become zero. So at the end f and g hold the second column alone.
GF2RING_NOINLINE Word limb_steps(Matrix& out, Word lead, Column in) {
  Word f = in.top << 2, g = in.bottom << 2 | 1, u = 1, q = 0;
  GF2RING_UNROLL
  for (unsigned i = 0; i < kLimbBits; ++i) {
    const Word add = ct::sign_mask(g << (kLimbBits - 1 - i));
    const Word swap = add & ct::sign_mask(lead);
    const Word sum = f ^ g;  // rather than the new g, which would lengthen the critical path
    g ^= f & add;
    q ^= u & add;
    f = (f ^ (sum & swap)) << 1;
    u = (u ^ (q & swap)) << 1;
    // Within a pair of steps delta is even, and lead is -delta / 2.
    lead ^= swap;
    if (i % 2) lead += ~swap;
  }
  out = {{u, q}, {f, g}};
  return lead;
}

// out[0 .. rest) = limbs n to n + rest - 1 of m in, for n limbs of m and rest <= n <= rest + 1.
// The two halves of the result are the two columns of one product. Reads in[0 .. n + rest], and
// may write out[rest]: both spare limbs are rubbish.
void apply(Column* out, const Matrix* m, const Column* in, size_t n, size_t rest, Workspace space) {
  GF2RING_REQUIRE(rest <= n && n <= rest + 1);
  const size_t half = ceil_div(rest, 2), length = half + 1;
  const size_t padded = n > kUnrolledLimbs ? 2 * length : n;
  Left* a = space.take<Left>(padded);
  Right* b = space.take<Right>(padded + half);
  WideMatrix* c = space.take<WideMatrix>(2 * length);
  for (size_t i = 0; i < n; ++i) a[i] = as_left(m[n - 1 - i]);
  for (size_t i = 0; i < n + half; ++i) b[i] = as_right(in[i], in[half + i]);
  if (n > kUnrolledLimbs) {
    for (size_t i = n; i < padded; ++i) a[i] = Left{}, b[half + i] = Right{};
    matrix_product<Correlation>(c, a, b, length, space);
    matrix_product<Correlation>(c + length, a + length, b + length, length, space);
    for (size_t k = 0; k < length; ++k) c[k] = c[k] ^ c[length + k];
  } else {
    for (size_t k = 0; k < length; ++k) {
      WideMatrix sum = a[0] * b[k];
      for (size_t i = 1; i < n; ++i) sum = sum ^ a[i] * b[k + i];
      c[k] = sum;
    }
  }
  for (size_t k = 0; k < half; ++k) {
    const Matrix limbs = carried(c[k], c[k + 1]);
    out[k] = limbs.first;
    out[half + k] = limbs.second;
  }
}

// The n limbs of the polynomial with the n - 1 coefficients c.
void carry_all(Matrix* out, const WideMatrix* c, size_t n) {
  out[0] = carried(WideMatrix{}, c[0]);
  for (size_t i = 1; i + 1 < n; ++i) out[i] = carried(c[i - 1], c[i]);
  out[n - 1] = carried(c[n - 2], WideMatrix{});
}

// m holds a matrix of n limbs, then a later one of `rest` limbs. Replaces them by their product.
void compose(Matrix* m, size_t n, size_t rest, Workspace space) {
  Left* later = space.take<Left>(n);
  Right* earlier = space.take<Right>(n);
  WideMatrix* c = space.take<WideMatrix>(2 * n);
  later[n - 1] = Left{};
  for (size_t i = 0; i < rest; ++i) later[i] = as_left(m[n + i]);
  for (size_t i = 0; i < n; ++i) earlier[i] = as_right(m[i].first, m[i].second);
  matrix_product<Convolution>(c, later, earlier, n, space);
  carry_all(m, c, n + rest);
}

// What a run of steps leaves in m: nothing of use, the matrices of its two halves, or their
// product.
enum class Keep { nothing, halves, product };

// Runs n limbs of steps on in[0 .. n), and returns the new lead. m has n limbs, and `spare` has
// spare_columns(n).
Word jump(Matrix* m, Keep keep, Word lead, const Column* in, size_t n, Column* spare,
          Workspace space) {
  if (n == 1) return limb_steps(*m, lead, *in);
  const size_t first = ceil_div(n, 2), rest = n - first;
  lead = jump(m, Keep::product, lead, in, first, spare, space);
  apply(spare, m, in, first, rest, space);
  const Keep later = keep == Keep::nothing ? keep : Keep::product;
  lead = jump(m + first, later, lead, spare, rest, spare + rest + 1, space);
  if (keep == Keep::product) compose(m, first, rest, space);
  return lead;
}

constexpr size_t spare_columns(size_t n) { return n + 2 * bit_length(n); }

// Cuts an element into limbs, which go to one row of n columns.
void cut(Column* out, Word Column::* row, const Word* a, size_t r, size_t n) {
  const size_t words = words_for(r);
  for (size_t i = 0; i < n; ++i) {
    const size_t at = i * kLimbBits / kWordBits, shift = i * kLimbBits % kWordBits;
    const Word low = at < words ? a[at] : 0, high = at + 1 < words ? a[at + 1] : 0;
    out[i].*row = (low >> shift | high << 1 << (63 - shift)) & kLimbMask;
  }
}

// Adds a limb to a string of words, at any bit.
GF2RING_INLINE void add_limb(Word* sum, size_t bit, Word limb) {
  sum[bit / kWordBits] ^= limb << bit % kWordBits;
  sum[bit / kWordBits + 1] ^= limb >> 1 >> (63 - bit % kWordBits);
}

// One entry in the top row of the product of the halves in m[0 .. n), over x^steps, in the ring.
//
// That is a row times a column. Each is cut in two, and the pieces make the rows and the columns
// of one matrix product of half the length.
void top_entry(Word* out, Column Matrix::* column, const Matrix* m, size_t n, size_t r,
               Workspace space) {
  const size_t first = ceil_div(n, 2), h = ceil_div(first, 2);
  Left* rows = space.take<Left>(h);
  Right* columns = space.take<Right>(h);
  WideMatrix* c = space.take<WideMatrix>(2 * h);
  Matrix* pieces = space.take<Matrix>(2 * h);
  const auto limb = [m](size_t i, size_t end) { return i < end ? m[i] : Matrix{}; };
  for (size_t i = 0; i < h; ++i) {
    const Matrix low = limb(first + i, n), high = limb(first + h + i, n);
    pieces[i] = {{low.first.top, high.first.top}, {low.second.top, high.second.top}};
    columns[i] = as_right(m[i].*column, limb(h + i, first).*column);
  }
  for (size_t i = 0; i < h; ++i) rows[i] = as_left(pieces[i]);
  matrix_product<Convolution>(c, rows, columns, h, space);
  carry_all(pieces, c, 2 * h);

  // Starting at bit `start` makes x^steps a power of x^r.
  const size_t end = round_up(n * kLimbBits, r), start = end - n * kLimbBits;
  Scratch scratch;
  Word* sum = scratch.zeroed_words(words_for(end + r) + 2 * kMaxVecWords);
  const auto piece = [=](size_t i) { return i < 2 * h ? pieces[i] : Matrix{}; };
  for (size_t i = 0; i <= n; ++i) {
    const Matrix middle = piece(i - h);  // an index that wraps around gives zero
    add_limb(sum, start + i * kLimbBits,
             piece(i).first.top ^ middle.first.bottom ^ middle.second.top ^
                 piece(i - 2 * h).second.bottom);
  }
  fill_words(out, words_for(r), [=](size_t i) {
    Vec folded = zero();
    for (size_t bit = 0; bit <= end; bit += r) folded ^= load_bits(sum + i, bit);
    return folded;
  });
  out[words_for(r) - 1] &= top_word_mask(r);
}

constexpr size_t limbs_of_steps(size_t r) { return larger(2, ceil_div(2 * r, kLimbBits)); }

Word bezout(Word* u, Word* v, const Word* f, const Word* g, size_t r) {
  GF2RING_REQUIRE(r >= 2);
  GF2RING_REQUIRE_OF_SECRET(has_zero_padding(f, r) && has_zero_padding(g, r));
  const size_t n = limbs_of_steps(r), first = ceil_div(n, 2);
  Scratch scratch;
  auto* in = scratch.array<Column>(n + 1 + spare_columns(n));
  auto* m = scratch.array<Matrix>(n);
  const size_t coefficients = 4 * (first + 4) + product_space(first + 1);
  const Workspace space{scratch.array<WideMatrix>(coefficients)};

  cut(in, &Column::top, f, r, n + 1);
  cut(in, &Column::bottom, g, r, n + 1);
  const Word is_modulus = ~f[0] & 1;  // every other divisor has a constant term
  in[0].top ^= is_modulus;
  in[r / kLimbBits].top ^= is_modulus << r % kLimbBits;

  const Keep keep = u || v ? Keep::halves : Keep::nothing;
  const Word lead = jump(m, keep, lead_of(1), in, n, in + n + 1, space);
  if (u) top_entry(u, &Matrix::first, m, n, r, space);
  if (v) top_entry(v, &Matrix::second, m, n, r, space);
  return ct::equal_mask(lead, lead_of(n * kLimbBits - 2 * r + 1));
}

double cost(size_t r) {
  constexpr double kLimbCost = 150;
  // A product of length n takes about n^log2(3) products of matrices. All the levels of the
  // recursion together cost as much as 7 of half the whole length.
  double length = static_cast<double>(limbs_of_steps(r)) / 2, products = 1;
  for (; length > 2; length /= 2) products *= 3;
  products *= 2 * length - 1;
  return limbs_of_steps(r) * kLimbCost + 7 * products * (kMatrixMulCost + 6 * kOpCost);
}

}  // namespace

const DivstepKernels divstep_kernels = {bezout, cost};

}  // namespace gf2ring::GF2RING_ISA
