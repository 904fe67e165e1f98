// HQC's error-correcting code: shortened Reed-Solomon over GF(256), with each symbol written as
// copies of a word of the Reed-Muller code RM(1, 7).
//
// Secret: messages, symbols and words. Branches and addresses depend on the code's shape alone.
#pragma once

#include <vector>

#include "kernels/hqc_code/hqc_code.h"
#include "schemes/hqc/parameters.h"

namespace gf2ring::hqc {

class Code {
 public:
  // Of the level, only the shape counts: 1 <= k <= n1 <= kMaxN1 and 1 <= copies <= kMaxCopies.
  Code(const Level& level, const Version& version, Backend backend);
  Code(const Code&) = delete;  // outer_ points into tables_
  Code& operator=(const Code&) = delete;

  const Level& level() const { return level_; }

  // Adds the codeword of k bytes to level.code_words() words.
  void add_codeword(Word* words, const uint8_t* message) const;
  // Beyond the code's reach, gives some k bytes, in the same time.
  void decode(uint8_t* message, const Word* words) const;

 private:
  struct alignas(kRowUnit) Line {
    uint8_t bytes[kRowUnit];
  };

  void fill_tables();
  void change_field(Word* symbols) const;
  void change_bit_order(Word* symbols) const;

  Level level_;
  const Version& version_;
  const CodeKernels& kernels_;
  size_t symbol_words_;  // in a buffer for n1 symbols
  std::vector<Line> tables_;
  ReedSolomon outer_{};
};

}  // namespace gf2ring::hqc
