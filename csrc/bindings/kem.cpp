// gf2ring._core.kem: the operations of any Kem, on bytes and on arrays with a row each.
//
// The Python classes word the errors that users see. Sizes are checked again here, so that no
// call can reach outside a buffer.
#include "schemes/kem.h"

#include <mutex>

#include "base/parallel.h"
#include "bindings/common.h"
#include "bindings/kem.h"

namespace gf2ring::bindings {
namespace {

constexpr size_t kLanes = 8;  // of the widest Keccak

Rows one_row(const py::bytes& data) {
  const Bytes bytes = view(data);
  return {bytes.data, bytes.size, 0};
}

// A 1-dimensional array stands for `count` equal rows.
Rows rows(const Array<uint8_t>& array, size_t count) {
  require_sizes(array.ndim() == 1 ||
                (array.ndim() == 2 && static_cast<size_t>(array.shape(0)) == count));
  const auto size = static_cast<size_t>(array.shape(array.ndim() - 1));
  return {array.data(), size, array.ndim() == 1 ? 0 : size};
}

Rows sized(Rows rows, size_t size) {
  require_sizes(rows.size == size);
  return rows;
}

Rows secret_keys(const Kem& kem, Rows rows) {
  require_sizes(kem.is_secret_key_size(rows.size));
  return rows;
}

const Kem::PreparedKey& own_key(const Kem& kem, const PreparedKey& key) {
  if (key.kem != &kem) throw py::value_error("this key was prepared for another KEM");
  return *key.key;
}

struct NewRows {
  NewRows(size_t count, size_t size)
      : object({count, size}), data(object.mutable_data()), size(size) {}
  uint8_t* operator[](size_t row) const { return data + row * size; }
  Array<uint8_t> object;
  uint8_t* data;
  size_t size;
};

// Calls work(first, count) on pieces of a batch. An error names the first bad row of all, whatever
// the number of threads, unless the input at fault was one row for the whole batch.
void in_pieces(const Kem& kem, size_t count, size_t threads, bool name_rows,
               const std::function<void(size_t, size_t)>& work) {
  // Long pieces share more work, and short ones keep all the threads busy to the end.
  const size_t share = threads == 1 ? count : count / (4 * threads);
  const size_t grain = smaller(round_up(share + !share, kLanes), Kem::kMaxCount);
  std::mutex mutex;
  std::optional<BadRow> first_bad;
  const auto rows_before_bad = [&](size_t first, size_t end) {
    const std::lock_guard lock(mutex);
    if (first_bad) end = smaller(end, larger(first, first_bad->row));
    return smaller(end - first, Kem::kMaxCount);
  };
  {
    const NativeWork native;
    // A scheme may check its arguments one after another, so the row that it refuses need not be
    // its first bad one. So every row before it is still run, even after a refusal.
    parallel_for(count, grain, kem.cost(), threads, [&](size_t first, size_t end) {
      while (const size_t rows = rows_before_bad(first, end)) {
        try {
          work(first, rows);
          first += rows;
        } catch (const BadRow& bad) {
          const std::lock_guard lock(mutex);
          if (!first_bad || first + bad.row < first_bad->row) {
            first_bad.emplace(first + bad.row, bad.what());
          }
        }
      }
    });
  }
  if (!first_bad) return;
  const std::string where = name_rows ? "row " + std::to_string(first_bad->row) + ": " : "";
  throw py::value_error(where + first_bad->what());
}

py::tuple sizes(const Kem& kem) {
  const Kem::Sizes s = kem.sizes();
  return py::make_tuple(s.public_key, s.secret_key, s.ciphertext, s.shared_secret,
                        s.keygen_randomness, s.encaps_randomness);
}

py::tuple keygen(const Kem& kem, const py::bytes& randomness) {
  const Kem::Sizes sizes = kem.sizes();
  const Rows random = sized(one_row(randomness), sizes.keygen_randomness);
  const NewBytes public_key(sizes.public_key), secret_key(sizes.secret_key);
  {
    const ReleasedGil released;
    kem.keygen(1, random, public_key.data, secret_key.data);
  }
  return py::make_tuple(public_key.object, secret_key.object);
}

py::tuple encaps(const Kem& kem, const py::bytes& public_key, const py::bytes& randomness) {
  const Kem::Sizes sizes = kem.sizes();
  const Rows key = sized(one_row(public_key), sizes.public_key);
  const Rows random = sized(one_row(randomness), sizes.encaps_randomness);
  const NewBytes ciphertext(sizes.ciphertext), secret(sizes.shared_secret);
  {
    const ReleasedGil released;
    kem.encaps(1, key, random, ciphertext.data, secret.data);
  }
  return py::make_tuple(ciphertext.object, secret.object);
}

py::bytes decaps(const Kem& kem, const py::bytes& secret_key, const py::bytes& ciphertext) {
  const Rows key = secret_keys(kem, one_row(secret_key));
  const Rows text = sized(one_row(ciphertext), kem.sizes().ciphertext);
  const NewBytes secret(kem.sizes().shared_secret);
  {
    const ReleasedGil released;
    kem.decaps(1, key, text, secret.data);
  }
  return secret.object;
}

PreparedKey prepare(const Kem& kem, const py::bytes& secret_key) {
  const Rows key = secret_keys(kem, one_row(secret_key));
  const ReleasedGil released;
  return {&kem, kem.prepare({key.data, key.size})};
}

py::bytes decaps_prepared(const Kem& kem, const PreparedKey& prepared,
                          const py::bytes& ciphertext) {
  const Kem::PreparedKey& key = own_key(kem, prepared);
  const Rows text = sized(one_row(ciphertext), kem.sizes().ciphertext);
  const NewBytes secret(kem.sizes().shared_secret);
  {
    const ReleasedGil released;
    kem.decaps(key, 1, text, secret.data);
  }
  return secret.object;
}

py::tuple keygen_many(const Kem& kem, size_t count, const Array<uint8_t>& randomness,
                      size_t threads) {
  const Kem::Sizes sizes = kem.sizes();
  const Rows random = sized(rows(randomness, count), sizes.keygen_randomness);
  const NewRows public_keys(count, sizes.public_key), secret_keys(count, sizes.secret_key);
  in_pieces(kem, count, threads, true, [&](size_t i, size_t n) {
    kem.keygen(n, random.from(i), public_keys[i], secret_keys[i]);
  });
  return py::make_tuple(public_keys.object, secret_keys.object);
}

py::tuple encaps_many(const Kem& kem, size_t count, const Array<uint8_t>& public_keys,
                      const Array<uint8_t>& randomness, size_t threads) {
  const Kem::Sizes sizes = kem.sizes();
  const Rows keys = sized(rows(public_keys, count), sizes.public_key);
  const Rows random = sized(rows(randomness, count), sizes.encaps_randomness);
  const NewRows ciphertexts(count, sizes.ciphertext), secrets(count, sizes.shared_secret);
  in_pieces(kem, count, threads, keys.stride != 0, [&](size_t i, size_t n) {
    kem.encaps(n, keys.from(i), random.from(i), ciphertexts[i], secrets[i]);
  });
  return py::make_tuple(ciphertexts.object, secrets.object);
}

Array<uint8_t> decaps_many(const Kem& kem, size_t count, const Array<uint8_t>& secret_key_rows,
                           const Array<uint8_t>& ciphertexts, size_t threads) {
  const Rows keys = secret_keys(kem, rows(secret_key_rows, count));
  const Rows texts = sized(rows(ciphertexts, count), kem.sizes().ciphertext);
  const NewRows secrets(count, kem.sizes().shared_secret);
  in_pieces(kem, count, threads, true,
            [&](size_t i, size_t n) { kem.decaps(n, keys.from(i), texts.from(i), secrets[i]); });
  return secrets.object;
}

Array<uint8_t> decaps_many_prepared(const Kem& kem, size_t count, const PreparedKey& prepared,
                                    const Array<uint8_t>& ciphertexts, size_t threads) {
  const Kem::PreparedKey& key = own_key(kem, prepared);
  const Rows texts = sized(rows(ciphertexts, count), kem.sizes().ciphertext);
  const NewRows secrets(count, kem.sizes().shared_secret);
  in_pieces(kem, count, threads, texts.stride != 0,
            [&](size_t i, size_t n) { kem.decaps(key, n, texts.from(i), secrets[i]); });
  return secrets.object;
}

Array<uint8_t> open_many(const Kem& kem, size_t count, const Array<uint8_t>& secret_key_rows,
                         size_t threads) {
  const Rows keys = secret_keys(kem, rows(secret_key_rows, count));
  const NewRows parts(count, kem.sizes().key_parts);
  in_pieces(kem, count, threads, true,
            [&](size_t i, size_t n) { kem.open(n, keys.from(i), parts[i]); });
  return parts.object;
}

const Submodule kem_module("kem", [](py::module_& m) {
  m.attr("max_weight") = Kem::kMaxWeight;
  py::class_<PreparedKey>(m, "PreparedKey");
  py::class_<Kem>(m, "Kem")
      .def("sizes", sizes)
      .def("is_secret_key_size", &Kem::is_secret_key_size)
      .def("keygen", keygen)
      .def("encaps", encaps)
      .def("decaps", decaps)
      .def("prepare", prepare, py::keep_alive<0, 1>())
      .def("decaps_prepared", decaps_prepared)
      .def("open_many", open_many)
      .def("keygen_many", keygen_many)
      .def("encaps_many", encaps_many)
      .def("decaps_many", decaps_many)
      .def("decaps_many_prepared", decaps_many_prepared);
});

}  // namespace
}  // namespace gf2ring::bindings
