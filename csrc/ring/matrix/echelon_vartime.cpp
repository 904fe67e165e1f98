// Howell's echelon form, which needs no unit among the entries. Each column takes two steps.
//
// 1. Euclid's algorithm, by row operations of determinant 1, leaves one row P with a nonzero entry
//    in the column.
// 2. One more gcd, with x^r - 1, turns that entry into a divisor g of x^r - 1. This gives the
//    pivot row. The multiple (x^r - 1) / g times P, which is zero in the column, joins the rows
//    that are left.
//
// After step 2, the rows that are left generate every combination of the matrix's rows that is zero
// up to this column. So each pivot adds r - deg g to the rank over GF(2), and back substitution
// never meets a sum that g does not divide. Step 1 alone gives the determinant.
#include "ring/matrix/echelon_vartime.h"

#include <algorithm>

#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/short_ring/short_ring.h"
#include "ring/algebra/batch.h"
#include "ring/matrix/entries_vartime.h"

namespace gf2ring {
namespace {

template <class Entries>
class Elimination {
 public:
  Elimination(const Ring& ring, RingMatrix a)
      : entries_(ring),
        columns_(a.columns),
        width_(padded(a.columns)),
        rows_(scratch_.array<Word*>(a.rows)),
        left_(a.rows) {
    Word* next = new_rows(a.rows + 1, width_);
    for (size_t i = 0; i < a.rows; ++i, next += width_ * words()) {
      rows_[i] = next;
      std::copy_n(a.entries + i * columns_ * words(), columns_ * words(), next);
    }
    spare_ = next;
  }

  size_t words() const { return entries_.words(); }
  size_t length(const Word* entry) const { return entries_.length(entry); }

  // Step 1. Takes the row P out of those that are left, or returns null if the column is zero.
  Word* gather(size_t column) {
    size_t best = 0, least = SIZE_MAX;
    for (size_t i = 0; i < left_; ++i) {
      const size_t cost = entries_.pivot_cost(at(rows_[i], column)) - 1;  // zero wraps around
      if (cost < least) best = i, least = cost;
    }
    if (least == SIZE_MAX) return nullptr;
    Word* pivot = rows_[best];
    rows_[best] = rows_[--left_];
    for (size_t i = 0; i < left_; ++i) {
      Word* const row = rows_[i];
      if (entries_.is_zero(at(row, column))) continue;
      const Reduction m = entries_.reduce(at(pivot, column), at(row, column));
      if (m.keeps_first) {
        multiply_add(row, m.s, pivot, row, column);
      } else {
        multiply_add(spare_, m.u, pivot, nullptr, column);
        multiply_add(spare_, m.v, row, spare_, column);
        multiply_add(row, m.t, row, nullptr, column);
        multiply_add(row, m.s, pivot, row, column);
        std::swap(pivot, spare_);
      }
    }
    return pivot;
  }

  // Steps 1 and 2. Returns the pivot row, or null. Its entries before the column are rubbish.
  // Unless it is to be kept, so are those after the column, and it lasts until the next call.
  const Word* pivot_row(size_t column, bool keep) {
    Word* const row = gather(column);
    if (!row || length(at(row, column)) == 1) return row;
    const Reduction m = entries_.reduce_modulus(at(row, column));
    Word* const pivot = keep ? new_rows(1, width_) : spare_;
    multiply_add(pivot, m.u, row, nullptr, column, keep ? width_ : padded(column + 1));
    if (!entries_.is_zero(m.s)) {
      multiply_add(row, m.s, row, nullptr, column);
      rows_[left_++] = row;
    }
    return pivot;
  }

  // The pivot rows of the first n columns.
  const Word* const* pivot_rows(size_t n) {
    const Word** pivots = scratch_.array<const Word*>(n);
    for (size_t j = 0; j < n; ++j) pivots[j] = pivot_row(j, true);
    return pivots;
  }

  bool solve(Word* out, size_t n) {
    const Word* const* pivots = pivot_rows(n);
    for (size_t i = 0; i < left_; ++i) {
      for (size_t j = n; j < columns_; ++j) {
        if (!entries_.is_zero(at(rows_[i], j))) return false;
      }
    }
    const size_t k = columns_ - n;
    Word* const x = new_rows(n, padded(k));
    for (size_t j = n; j-- > 0;) {
      Word* const row = at(x, j * padded(k));
      if (pivots[j]) {
        std::copy_n(at(pivots[j], n), k * words(), row);
        substitute(x, pivots[j], j, n, k);
      }
      std::copy_n(row, k * words(), at(out, j * k));
    }
    return true;
  }

  // A column without a pivot may take any value, and one with the pivot g any multiple of
  // (x^r - 1) / g. Each such choice is a column of x.
  std::vector<Word> null_space() {
    const size_t n = columns_;
    const Word* const* pivots = pivot_rows(n);
    const auto is_free = [&](size_t j) { return !pivots[j] || length(at(pivots[j], j)) > 1; };
    size_t k = 0;
    for (size_t j = 0; j < n; ++j) k += is_free(j);
    Word* const x = new_rows(n, padded(k));
    std::vector<Word> out(k * n * words());
    for (size_t j = n, choice = k; j-- > 0;) {
      Word* const row = at(x, j * padded(k));
      if (!pivots[j]) {
        *at(row, --choice) = 1;
      } else {
        substitute(x, pivots[j], j, n, k);
        if (is_free(j)) {
          std::copy_n(entries_.reduce_modulus(at(pivots[j], j)).s, words(), at(row, --choice));
        }
      }
      for (size_t i = choice; i < k; ++i) {
        if (entries_.is_zero(at(row, i))) continue;
        std::copy_n(at(row, i), words(), at(out.data(), i * n + j));
      }
      count_work(k);
    }
    return out;
  }

 private:
  static size_t padded(size_t count) { return round_up(count, Entries::kGroup); }

  template <class W>
  W* at(W* row, size_t column) const {
    return row + column * words();
  }

  Word* new_rows(size_t count, size_t width) {
    return scratch_.zeroed_words(count * width * words());
  }

  void count_work(size_t entries) {
    if ((work_ += (entries + 8) * words()) < 1 << 14) return;
    work_ = 0;
    poll_interrupt();
  }

  // out = c a + b, from this column up to `end`.
  void multiply_add(Word* out, const Word* c, const Word* a, const Word* b, size_t column,
                    size_t end = SIZE_MAX) {
    const size_t first = column / Entries::kGroup * Entries::kGroup;
    const size_t count = smaller(end, width_) - first;
    entries_.multiply_add(at(out, first), c, at(a, first), b ? at(b, first) : b, count);
    count_work(count);
  }

  // x has n rows of k entries. Row j holds the right side of its pivot's equation, and the later
  // rows are solved. This solves row j.
  void substitute(Word* x, const Word* pivot, size_t j, size_t n, size_t k) {
    const size_t width = padded(k);
    Word* const row = at(x, j * width);
    for (size_t l = j + 1; l < n; ++l) {
      if (entries_.is_zero(at(pivot, l))) continue;
      entries_.multiply_add(row, at(pivot, l), at(x, l * width), row, width);
      count_work(width);
    }
    if (length(at(pivot, j)) == 1) return;
    for (size_t i = 0; i < k; ++i) {
      entries_.divide(at(row, i), at(pivot, j));
      count_work(1);
    }
  }

  Entries entries_;
  Scratch scratch_;
  size_t columns_, width_;
  Word** rows_;
  size_t left_;  // rows_[0 .. left_) are zero in the columns that are done
  Word* spare_;
  size_t work_ = 0;
};

template <class Use>
auto eliminate(const Ring& ring, RingMatrix a, Use use) {
  if (ring.r() < kWordBits) return use(Elimination<WordEntries>(ring, a));
  return use(Elimination<LongEntries>(ring, a));
}

}  // namespace

size_t rank_vartime(const Ring& ring, RingMatrix a) {
  return eliminate(ring, a, [&](auto&& form) {
    size_t rank = 0;
    for (size_t j = 0; j < a.columns; ++j) {
      const Word* pivot = form.pivot_row(j, false);
      if (pivot) rank += ring.r() + 1 - form.length(pivot + j * form.words());
    }
    return rank;
  });
}

void determinant_vartime(const Ring& ring, Word* out, RingMatrix a) {
  eliminate(ring, a, [&](auto&& form) {
    std::fill_n(out, ring.words(), 0);
    out[0] = 1;
    for (size_t j = 0; j < a.columns; ++j) {
      const Word* row = form.gather(j);
      if (!row) return void(std::fill_n(out, ring.words(), 0));
      const Word* entry = row + j * form.words();
      if (form.length(entry) > 1) ring.mul(out, out, entry);
    }
  });
}

bool solve_vartime(const Ring& ring, Word* out, RingMatrix system, size_t unknowns) {
  return eliminate(ring, system, [&](auto&& form) { return form.solve(out, unknowns); });
}

std::vector<Word> null_space_vartime(const Ring& ring, RingMatrix a) {
  return eliminate(ring, a, [](auto&& form) { return form.null_space(); });
}

// Short elements go through divsteps in lanes, first with x^r - 1 and a, and then with b. For
// others, (g, u, v) is the first pivot row of the matrix with the rows (a, 1, 0) and (b, 0, 1).
void xgcd_vartime(const Ring& ring, Word* g, Word* u, Word* v, const Word* a, const Word* b,
                  size_t count) {
  const size_t n = ring.words();
  Scratch scratch;
  if (ring.r() <= kMaxBezoutR) {
    const auto bezout = short_ring_kernels_for(ring.backend()).bezout;
    Word* const of_a = scratch.words(count * n);
    std::fill_n(g, count * n, 0);
    bezout(g, u, of_a, a, count, ring.r());
    bezout(g, u, v, b, count, ring.r());
    return batch::mul(ring, u, u, of_a, count);
  }
  Word* const entries = scratch.zeroed_words(6 * n);
  entries[n] = entries[5 * n] = 1;
  for (size_t at = 0; at < count * n; at += n) {
    std::copy_n(a + at, n, entries);
    std::copy_n(b + at, n, entries + 3 * n);
    Elimination<LongEntries> form(ring, {entries, 2, 3});
    const Word* const pivot = form.pivot_row(0, true);
    Word* const outputs[] = {g + at, u + at, v + at};
    for (size_t k = 0; k < 3; ++k) {
      for (size_t i = 0; i < n; ++i) outputs[k][i] = pivot ? pivot[k * n + i] : 0;
    }
  }
}

}  // namespace gf2ring
