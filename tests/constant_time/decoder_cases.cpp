// Each decoder of the table that is constant-time, their options, and the counters.
#include "cases.h"
#include "mdpc/batch.h"
#include "mdpc/levels.h"
#include "ring/product/sparse.h"

namespace gf2ring::taint {
namespace {

mdpc::Settings small_settings(const mdpc::Schedule& schedule) {
  const mdpc::Level& level = *mdpc::find_level(1);
  return {.r = 2003,
          .d = level.d,
          .t = 20,
          .schedule = schedule,
          .steps = 4,
          .rule = schedule.has(mdpc::Step::kLargest) ? mdpc::Rule::kNone : mdpc::Rule::kLine,
          .lines = {level_line(level, schedule, level.d)},
          .gray_margin = 3,
          .masked_threshold = 37,
          .delta = 3,
          .lifetime_margins = {1, 3, 5, 7},
          .fix_flips = 9};
}

void add_decoder(Cases& cases, Backend backend, std::string name, const mdpc::Settings& settings) {
  cases.push_back({"decoder " + name, [=](Inputs& inputs) {
                     const Ring ring(settings.r, backend);
                     Words key;
                     for (size_t block = 0; block < settings.blocks; ++block) {
                       const Words h = inputs.element(settings.r, settings.d);
                       key.insert(key.end(), h.begin(), h.end());
                     }
                     Words syndrome = inputs.element(settings.r);
                     if (settings.near_codewords && inputs.trial() % 2 == 0) {
                       ring.square(syndrome.data(), key.data());
                     }
                     Words estimates(key.size()), history(settings.steps * key.size());
                     std::vector<mdpc::StepRecord> trace(settings.steps);
                     bool success;
                     key = secret(std::move(key));
                     syndrome = secret(std::move(syndrome));
                     decode_batch(ring, settings, {},
                                  {1,
                                   {key.data(), 0},
                                   {syndrome.data(), 0},
                                   estimates.data(),
                                   &success,
                                   trace.data(),
                                   history.data()});
                     return as_data(trace);
                   }});
}

void add_counters(Cases& cases, Backend backend, size_t r, size_t d) {
  cases.push_back(
      {"counters, d = " + std::to_string(d), [=](Inputs& inputs) {
         const Words h = secret(inputs.element(r, d)), syndrome = secret(inputs.element(r));
         Data counters(r * width_for(d));
         count_sparse(backend, r, counters.data(), width_for(d), syndrome.data(), h.data());
         return counters;
       }});
}

}  // namespace

void add_decoder_cases(Cases& cases, Backend backend) {
  for (const mdpc::Row& row : mdpc::kDecoders) {
    const mdpc::Settings settings = small_settings(row.schedule);
    if (has_constant_time_steps(settings)) add_decoder(cases, backend, row.name, settings);
  }

  // The second line is falling, and raised to its minimum at some of the weights that occur.
  mdpc::Settings affine = small_settings({mdpc::Step::kSinking});
  affine.line_count = 2;
  affine.lines[1] = {uint64_t{90} << mdpc::kLineBits, 0 - (uint64_t{1} << (mdpc::kLineBits - 4)),
                     38, true};
  affine.chooses_smaller = true;
  affine.steps = 2;
  add_decoder(cases, backend, "with an affine rule", affine);

  mdpc::Settings escaping = small_settings({mdpc::Step::kPlain});
  escaping.lines[0].minimum = 60;
  escaping.blocks = 3;
  escaping.near_codewords = true;
  escaping.steps = 1;
  add_decoder(cases, backend, "with three blocks and the near-codeword step", escaping);

  add_counters(cases, backend, 12323, 71);
  add_counters(cases, backend, 521, 257);
}

}  // namespace gf2ring::taint
