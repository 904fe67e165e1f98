// gf2ring._core.rare: the Markov chains of the rare-failure experiments. Python checks the
// arguments.
//
// A state is a row: its level, the three numbers of its mark, the key's positions, and the
// error's. Each call that draws takes an `index`, which alone decides what it draws.
#include <pybind11/stl.h>

#include "bindings/common.h"
#include "bindings/mdpc_settings.h"
#include "simulation/rare/examiner_vartime.h"
#include "simulation/rare/journal.h"
#include "simulation/rare/tilt_vartime.h"

namespace gf2ring::bindings {
namespace {

using StateRows = Array<uint32_t>;
constexpr size_t kStateHead = 4;

StateRows state_rows(std::span<const mdpc::ChainState> states) {
  const size_t positions = states.empty() ? 0 : states[0].key.size() + states[0].error.size();
  StateRows rows({states.size(), kStateHead + positions});
  uint32_t* out = rows.mutable_data();
  for (const mdpc::ChainState& one : states) {
    out = copy_all(std::array{one.level, one.block, one.other, one.offset}, out);
    out = copy_all(one.error, copy_all(one.key, out));
  }
  return rows;
}

// `judge` is a built-in decoder's settings, or a function that says which of some rows fail.
class BoundChains {
 public:
  BoundChains(py::object judge, std::string_view backend, const py::object& stream,
              py::object check, int feature)
      : judge_(std::move(judge)),
        check_(std::move(check)),
        stream_(to_stream(stream)),
        generator_(stream_.key, 0),
        mutator_(stream_, static_cast<mdpc::Feature>(feature), generator_),
        ladder_(mutator_, generator_, std::bind_front(&BoundChains::ask, this)),
        tilt_(stream_, mutator_, generator_, std::bind_front(&BoundChains::ask, this)) {
    if (!py::isinstance<mdpc::BoundSettings>(judge_)) return;
    const auto& decoder = judge_.cast<const mdpc::BoundSettings&>();
    examiner_.emplace(decoder.settings, decoder.caller_rule(), usable_backend(backend));
  }

  py::tuple draw(uint64_t index, uint32_t weight, uint32_t level, bool failing, uint64_t wanted,
                 uint64_t most) {
    return harvest(index, [&] { return ladder_.draw(weight, level, failing, wanted, most); });
  }

  py::tuple redraw(uint64_t index, const StateRows& rows, uint32_t weight, uint64_t wanted,
                   uint64_t most) {
    const mdpc::ChainStates chains = read(rows);
    return harvest(index, [&] { return ladder_.redraw(chains, weight, wanted, most); });
  }

  py::tuple step(uint64_t index, const StateRows& rows, bool up, bool failing, uint64_t wanted,
                 uint64_t most) {
    const mdpc::ChainStates chains = read(rows);
    return harvest(index, [&] { return ladder_.step(chains, up, failing, wanted, most); });
  }

  Array<uint64_t> wait(uint64_t index, const StateRows& rows, bool up, bool failing,
                       uint32_t returns, uint64_t most) {
    const mdpc::ChainStates states = read(rows);
    std::vector<uint64_t> tries;
    run(index, [&] { tries = ladder_.wait(states, up, failing, returns, most); });
    return Array<uint64_t>(static_cast<py::ssize_t>(tries.size()), tries.data());
  }

  py::tuple mix(uint64_t index, const StateRows& rows, bool failing, uint64_t rounds) {
    mdpc::ChainStates chains = read(rows);
    Array<uint64_t> accepted({chains.size(), size_t{2}});
    run(index, [&, out = accepted.mutable_data()]() mutable {
      for (const auto [error, key] : ladder_.mix(chains, failing, rounds)) {
        out = copy_all(std::array{error, key}, out);
      }
    });
    return py::make_tuple(state_rows(chains), accepted);
  }

  py::tuple anneal(uint64_t index, const StateRows& rows, std::vector<int32_t> costs, int32_t slope,
                   std::array<double, 2> betas, std::array<uint32_t, 2> window, bool failing,
                   uint64_t rounds, uint32_t tries, uint32_t watched) {
    if (costs.size() != stream_.d + 1) throw py::value_error("each counter needs a cost");
    const mdpc::Score score{std::move(costs), slope};
    const mdpc::Annealing plan{betas[0], betas[1], window[0], window[1],
                               failing,  rounds,   tries,     watched};
    mdpc::ChainStates chains = read(rows);
    if (!chains.empty() && chains[0].error.size() < watched) {
      throw py::value_error("the errors have too few entries to watch");
    }
    Array<double> results({chains.size(), size_t{5}});
    run(index, [&, out = results.mutable_data()]() mutable {
      for (mdpc::ChainState& chain : chains) {
        const auto [mean, variance, moves, measure] = tilt_.anneal(chain, score, plan);
        out = copy_all(
            std::array{1.0 * moves.error, 1.0 * moves.key, mean, variance, 1.0 * measure}, out);
      }
    });
    return py::make_tuple(state_rows(chains), results);
  }

  Array<uint32_t> counters(const StateRows& rows) {
    return tabulated<uint32_t>(rows, stream_.d + 2, [&](mdpc::ChainState& one, uint32_t* out) {
      out[stream_.d + 1] = tilt_.measure(one, out);
    });
  }

  Array<uint64_t> severities(const StateRows& rows) {
    return tabulated<uint64_t>(rows, 4, [&](const mdpc::ChainState& one, uint64_t* out) {
      journal_.answer(std::span(out, 4), [&] {
        const auto [area, steps, failed, peak] = examiner_.value().severity(one);
        copy_all(std::array<uint64_t, 4>{area, steps, failed, peak}, out);
      });
      ++examined_;
    });
  }

  Array<uint32_t> extremes(const StateRows& rows) {
    constexpr size_t kWidth = 2 * std::tuple_size_v<mdpc::Mutator::Extremes>;
    return tabulated<uint32_t>(rows, kWidth, [&](const mdpc::ChainState& one, uint32_t* out) {
      for (const auto [level, ties] : mutator_.extremes(one)) *out++ = level, *out++ = ties;
    });
  }

  std::vector<int32_t> first_thresholds(uint32_t errors, uint32_t heaviest) {
    std::vector<int32_t> thresholds;
    run(0, [&] {
      for (uint32_t weight = 1; weight <= heaviest; ++weight) {
        thresholds.push_back(examiner_.value().simulator().first_threshold(weight, errors));
        poll_now_and_then(weight);
      }
    });
    return thresholds;
  }

  uint64_t decodings() const { return ladder_.decodings() + tilt_.decodings() + examined_; }

  void begin_stage(const py::bytes& journal, double seconds) { journal_ = {journal, seconds}; }
  py::bytes journal() const { return journal_.entries(); }

 private:
  void ask(std::span<const mdpc::ChainState> states, uint8_t* failed) {
    journal_.answer(std::span(failed, states.size()), [&] { decode(states, failed); });
  }

  void decode(std::span<const mdpc::ChainState> states, uint8_t* failed) {
    if (examiner_) {
      for (const mdpc::ChainState& one : states) *failed++ = examiner_->severity(one).failed;
      return;
    }
    const HeldGil gil;
    const Array<bool> answer(call_python(judge_, state_rows(states)));
    if (static_cast<size_t>(answer.size()) != states.size()) {
      throw py::value_error("a judge must return one value for each error");
    }
    std::copy_n(answer.data(), states.size(), failed);
  }

  // Rows may have come from a file, so every number that is used as an index is checked.
  mdpc::ChainStates read(const StateRows& rows) const {
    const size_t error_at = kStateHead + stream_.blocks * stream_.d;
    const auto refuse_unless = [](bool sound) {
      if (!sound) throw py::value_error("these are not chains of this code");
    };
    refuse_unless(rows.ndim() == 2 && rows.shape(0) > 0 && size_t(rows.shape(1)) >= error_at);
    mdpc::ChainStates states;
    for (py::ssize_t i = 0; i < rows.shape(0); ++i) {
      const uint32_t *const row = rows.data(i), *const end = row + rows.shape(1);
      const auto below = [&](size_t first, size_t last, uint32_t bound) {
        return std::all_of(row + first, row + last, [&](uint32_t x) { return x < bound; });
      };
      refuse_unless(below(1, 3, stream_.blocks) && below(3, error_at, stream_.r) &&
                    below(error_at, end - row, stream_.blocks * stream_.r));
      states.push_back({row[0],
                        row[1],
                        row[2],
                        row[3],
                        {row + kStateHead, row + error_at},
                        {row + error_at, end}});
      mutator_.measure(states.back());
    }
    return states;
  }

  void run(uint64_t index, const std::function<void()>& work) {
    check_();
    generator_ = mdpc::Generator(stream_.key, ~index);
    const NativeWork native;
    const InterruptCheck cancellation(call_python_check, &check_);
    work();
  }

  py::tuple harvest(uint64_t index, const std::function<mdpc::Harvest()>& work) {
    mdpc::Harvest found;
    run(index, [&] { found = work(); });
    return py::make_tuple(found.tries, state_rows(found.members));
  }

  // A row of `width` numbers, zero at first, for each state.
  template <class T>
  Array<T> tabulated(const StateRows& rows, size_t width,
                     const std::function<void(mdpc::ChainState&, T*)>& fill) {
    mdpc::ChainStates states = read(rows);
    Array<T> table({states.size(), width});
    T* const out = table.mutable_data();
    std::fill_n(out, table.size(), 0);
    run(0, [&] {
      for (size_t i = 0; i < states.size(); ++i) fill(states[i], out + i * width);
    });
    return table;
  }

  py::object judge_, check_;
  mdpc::Stream stream_;
  mdpc::Generator generator_;
  mdpc::Mutator mutator_;
  std::optional<mdpc::Examiner> examiner_;
  mdpc::Ladder ladder_;
  mdpc::Tilt tilt_;
  mdpc::Journal journal_;
  uint64_t examined_ = 0;
};

const Submodule rare_module("rare", [](py::module_& m) {
  m.attr("SCORE_UNIT") = mdpc::kScoreUnit;
  m.def("gathering_edges", &mdpc::gathering_edges);
  py::register_local_exception<mdpc::Paused>(m, "Paused");
  py::class_<BoundChains>(m, "Chains")
      .def(py::init<py::object, std::string_view, const py::object&, py::object, int>())
      .def("draw", &BoundChains::draw)
      .def("redraw", &BoundChains::redraw)
      .def("step", &BoundChains::step)
      .def("wait", &BoundChains::wait)
      .def("mix", &BoundChains::mix)
      .def("anneal", &BoundChains::anneal)
      .def("counters", &BoundChains::counters)
      .def("severities", &BoundChains::severities)
      .def("extremes", &BoundChains::extremes)
      .def("first_thresholds", &BoundChains::first_thresholds)
      .def("begin_stage", &BoundChains::begin_stage)
      .def("journal", &BoundChains::journal)
      .def("decodings", &BoundChains::decodings);
});

}  // namespace
}  // namespace gf2ring::bindings
