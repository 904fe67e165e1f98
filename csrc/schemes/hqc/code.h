// HQC's error-correcting code: shortened Reed-Solomon over GF(256), with each symbol written as
// copies of a word of the Reed-Muller code RM(1, 7).
//
// Secret: messages, symbols and words. Branches and addresses depend on the level alone.
#pragma once

#include "kernels/hqc_code/hqc_code.h"
#include "schemes/hqc/parameters.h"

namespace gf2ring::hqc {

class Code {
 public:
  Code(const Level& level, const Version& version, Backend backend);

  // Adds the codeword of k bytes to level.code_words() words.
  void add_codeword(Word* words, const uint8_t* message) const;
  // Beyond the code's reach, gives some k bytes, in the same time.
  void decode(uint8_t* message, const Word* words) const;

 private:
  void change_field(Word* symbols) const;
  void change_bit_order(Word* symbols) const;

  Level level_;
  const Version& version_;
  const CodeKernels& kernels_;
  ReedSolomon outer_{};
};

}  // namespace gf2ring::hqc
