// SHA-3 and SHAKE (FIPS 202), over a permutation that the caller supplies. Freestanding.
//
// Secret: every byte hashed or produced. Branches and addresses depend on lengths alone.
#pragma once

#include <string.h>

#include "base/bytes.h"
#include "base/ct.h"
#include "base/keccak_constants.h"

namespace gf2ring::keccak {

struct Function {
  size_t rate;     // bytes in a block
  uint8_t suffix;  // the domain bits, then the first bit of the padding
};

inline constexpr Function kShake256{136, 0x1F};
inline constexpr Function kSha3_256{136, 0x06};
inline constexpr Function kSha3_384{104, 0x06};
inline constexpr Function kSha3_512{72, 0x06};

// Keccak-f[1600] on interleaved states: with `width` of them, lane i of state j is word
// i * width + j. The words are aligned to 8 * width bytes.
using Permutation = void (*)(uint64_t* states);

// Consecutive whole blocks that state `which` absorbs from `in`, or else squeezes into `out`.
struct Flow {
  size_t which, rate;
  const uint8_t* in;
  uint8_t* out;
};

// Permutes the states blocks + 1 times, with a block of each flow between one time and the next.
// Meanwhile the states stay in registers, if there are enough.
using Stream = void (*)(uint64_t* states, const Flow* flows, size_t count, size_t blocks);

struct Kernel {
  Stream stream = nullptr;
  size_t width = 0;
};

inline constexpr size_t kMaxWidth = 8;

struct Kernels {
  Permutation permute;      // one state
  Stream stream = nullptr;  // one state; optional, but the kernels below need it
  Kernel narrow{};          // optional: the cheapest way to permute two or more states at once
  Kernel wide{};            // optional: the most states at once
};

// Firmware has `permute` alone, and is spared the code that uses the others.
inline constexpr bool kOptionalKernels = __STDC_HOSTED__;

class Sponge;

// Absorbs the pieces of `input` in turn, and then squeezes out_size bytes.
struct Job {
  static constexpr size_t kPieces = 4;

  Function function;
  Bytes input[kPieces];
  uint8_t* out = nullptr;
  size_t out_size = 0;
  // If set, the job goes on with this sponge of the same function, and leaves it ready for more.
  Sponge* sponge = nullptr;
};

struct Place {
  size_t offset = 0;  // in the block
  bool squeezing = false;
};

// A job under way, on a state whose lanes are `stride` words apart.
class Progress {
 public:
  Progress() = default;
  Progress(const Job& job, uint64_t* state, size_t stride, Place place = {})
      : job_(&job), state_(state), stride_(stride), place_(place) {}

  // Works until the job is complete (false), or until the caller must permute the state (true).
  bool advance() {
    for (; piece_ < Job::kPieces; ++piece_, done_ = 0) {
      const Bytes piece = job_->input[piece_];
      if (done_ < piece.size) absorb(piece.data + done_, piece.size - done_);
      if (done_ < piece.size) return next_block();
    }
    if (job_->out_size == 0) return false;
    if (!place_.squeezing) {
      if (place_.offset < job_->function.rate) pad();
      return next_block();
    }
    squeeze(job_->out + done_, job_->out_size - done_);
    return done_ < job_->out_size && next_block();
  }

  // Copies the state, and goes on with the copy.
  void move_to(uint64_t* state, size_t stride) {
    for (size_t i = 0; i < kLanes; ++i) state[i * stride] = state_[i * stride_];
    state_ = state;
    stride_ = stride;
  }

  // When a permutation is due: the whole blocks that follow, each with another permutation due.
  size_t blocks_ahead() const {
    const size_t size = piece_ < Job::kPieces ? job_->input[piece_].size : job_->out_size;
    const bool flowing = piece_ < Job::kPieces || place_.squeezing;
    return flowing ? (size - done_ - 1) / job_->function.rate : 0;
  }

  // Leaves that many of them, or fewer, to a kernel that has these states.
  Flow hand_over(size_t blocks, const uint64_t* states) {
    Flow flow{static_cast<size_t>(state_ - states), job_->function.rate, nullptr, nullptr};
    if (piece_ < Job::kPieces) {
      flow.in = job_->input[piece_].data + done_;
    } else {
      flow.out = job_->out + done_;
    }
    done_ += blocks * flow.rate;
    return flow;
  }

  // Completes the job when a permutation is due, on a state of its own.
  void finish(Stream stream) {
    do {
      const size_t blocks = blocks_ahead();
      const Flow flow = hand_over(blocks, state_);
      stream(state_, &flow, 1, blocks);
    } while (advance());
  }

  const Job& job() const { return *job_; }
  Place place() const { return place_; }

 private:
  bool next_block() {
    place_.offset = 0;
    return true;
  }

  void absorb(const uint8_t* data, size_t size) {
    walk(
        size, [data](uint64_t& lane, size_t i) { lane ^= load_le<uint64_t>(data + i); },
        [data](uint8_t& byte, size_t i) { byte ^= data[i]; });
  }

  void squeeze(uint8_t* out, size_t size) {
    walk(
        size, [out](uint64_t lane, size_t i) { store_le(out + i, lane); },
        [out](uint8_t byte, size_t i) { out[i] = byte; });
  }

  void pad() {
    const size_t at = place_.offset;
    state_[at / 8 * stride_] ^= uint64_t{job_->function.suffix} << (at % 8 * 8);
    state_[(job_->function.rate / 8 - 1) * stride_] ^= uint64_t{1} << 63;
    place_.squeezing = true;
  }

  // Visits up to `size` bytes of the rest of the block, by whole lanes where it can.
  template <class OnLane, class OnByte>
  void walk(size_t size, OnLane on_lane, OnByte on_byte) {
    uint64_t* const lanes = state_;
    const size_t start = place_.offset, stride = stride_;
    const auto byte = [=](size_t at) {
      return reinterpret_cast<uint8_t*>(lanes + at / 8 * stride) + at % 8;
    };
    size = smaller(size, job_->function.rate - start);
    size_t i = 0;
    for (; i < size && (start + i) % 8 != 0; ++i) on_byte(*byte(start + i), i);
    for (size_t lane = (start + i) / 8 * stride; i + 8 <= size; i += 8, lane += stride) {
      on_lane(lanes[lane], i);
    }
    for (; i < size; ++i) on_byte(*byte(start + i), i);
    place_.offset += size;
    done_ += size;
  }

  const Job* job_;
  uint64_t* state_;
  size_t stride_;
  Place place_;
  size_t piece_ = 0;
  size_t done_ = 0;  // bytes of the current piece or, after the last, of the output
};

// One hash or stream: any number of absorb() calls, then any number of squeeze() calls.
class Sponge {
 public:
  Sponge(Function function, Permutation permute) : function_(function), permute_(permute) {}
  Sponge(const Sponge&) = delete;
  Sponge& operator=(const Sponge&) = delete;
  ~Sponge() { ct::wipe(state_, sizeof state_); }

  void absorb(const uint8_t* data, size_t size) { run({function_, {{data, size}}}); }
  void squeeze(uint8_t* out, size_t size) { run({function_, {}, out, size}); }

  void run(const Job& job, Stream stream = nullptr) {
    Progress progress = resume(job);
    if (!kOptionalKernels || !stream) {
      while (progress.advance()) permute_(state_);
    } else if (progress.advance()) {
      progress.finish(stream);
    }
    place_ = progress.place();
  }

  // Lends the state to a job that runs elsewhere, and takes it back.
  Progress resume(const Job& job) { return {job, state_, 1, place_}; }
  void suspend(Progress progress) {
    progress.move_to(state_, 1);
    place_ = progress.place();
  }

 private:
  uint64_t state_[kLanes] = {};
  Function function_;
  Permutation permute_;
  Place place_;
};

// Runs 2 <= count <= kernel.width jobs in step. The last to end does so on the one-state kernel.
inline void run_side_by_side(Kernel kernel, Stream stream_one, const Job* jobs, size_t count) {
  alignas(64) uint64_t states[kLanes * kMaxWidth];
  const size_t states_size = kLanes * kernel.width * sizeof(uint64_t);
  memset(states, 0, states_size);
  Progress progress[kMaxWidth];
  for (size_t j = 0; j < count; ++j) {
    if (jobs[j].sponge) {
      progress[j] = jobs[j].sponge->resume(jobs[j]);
      progress[j].move_to(states + j, kernel.width);
    } else {
      progress[j] = Progress(jobs[j], states + j, kernel.width);
    }
  }

  const auto retire = [&](size_t j) {
    if (Sponge* sponge = progress[j].job().sponge) sponge->suspend(progress[j]);
    progress[j] = progress[--count];
  };
  for (;;) {
    for (size_t j = count; j-- > 0;) {
      if (!progress[j].advance()) retire(j);
    }
    if (count < 2) break;
    size_t blocks = progress[0].blocks_ahead();
    for (size_t j = 1; j < count; ++j) blocks = smaller(blocks, progress[j].blocks_ahead());
    Flow flows[kMaxWidth];
    for (size_t j = 0; j < count; ++j) flows[j] = progress[j].hand_over(blocks, states);
    kernel.stream(states, flows, count, blocks);
  }
  if (count == 1) {
    uint64_t state[kLanes];
    progress[0].move_to(state, 1);
    progress[0].finish(stream_one);
    retire(0);
    ct::wipe(state, sizeof state);
  }
  ct::wipe(states, states_size);
}

// Runs independent jobs, neighbours side by side as far as the kernels allow. So jobs of like
// length should be neighbours. No output may overlap an input.
inline void run(const Kernels& kernels, const Job* jobs, size_t count) {
  while (kOptionalKernels && count > 1 && kernels.narrow.width > 1) {
    const bool wide = count > kernels.narrow.width && kernels.wide.width > 1;
    const Kernel kernel = wide ? kernels.wide : kernels.narrow;
    const size_t group = smaller(count, kernel.width);
    run_side_by_side(kernel, kernels.stream, jobs, group);
    jobs += group;
    count -= group;
  }
  for (; count > 0; ++jobs, --count) {
    if (jobs->sponge) {
      jobs->sponge->run(*jobs, kernels.stream);
    } else {
      Sponge(jobs->function, kernels.permute).run(*jobs, kernels.stream);
    }
  }
}

}  // namespace gf2ring::keccak
