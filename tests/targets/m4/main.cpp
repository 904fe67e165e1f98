// BIKE on a bare Cortex-M4: checks its answers, and prints what each operation costs.
#include <algorithm>
#include <iterator>

#include "../known_answers.h"
#include "board.h"
#include "firmware/gf2ring_bike.h"
#include "m4_ref/engine.h"
#include "m4_ref/keccak.h"
#include "schemes/bike/layout.h"

using namespace gf2ring;
using board::Cost;
using board::print;

// The linker sets each address to the size of an image that holds that operation alone.
extern "C" const char flash_product[], flash_keygen[], flash_encaps[], flash_decaps[];

namespace {

struct Case {
  const known::Answer& answer;
  size_t keygen_words, encaps_words, decaps_words;
  uint32_t cycles[4];  // CCK's product, keygen, encaps and decaps, in thousands
};

constexpr Case kCases[] = {
    {known::kBike[0],
     GF2RING_BIKE1_KEYGEN_WORDS,
     GF2RING_BIKE1_ENCAPS_WORDS,
     GF2RING_BIKE1_DECAPS_WORDS,
     {1320, 24900, 3250, 49900}},
    {known::kBike[1],
     GF2RING_BIKE3_KEYGEN_WORDS,
     GF2RING_BIKE3_ENCAPS_WORDS,
     GF2RING_BIKE3_DECAPS_WORDS,
     {2930, 59800, 8380, 139200}},
};

constexpr Word kUntouched = 0x5AA55AA55AA55AA5;

// Measured functions take no arguments, so they find their data here.
const Case* current;
const mdpc::Level* level;
const uint8_t* randomness;
gf2ring_bike_status status;
uint8_t pk[GF2RING_BIKE3_PUBLIC_KEY_BYTES], sk[GF2RING_BIKE3_SECRET_KEY_BYTES];
uint8_t ciphertext[GF2RING_BIKE3_CIPHERTEXT_BYTES], secret[GF2RING_BIKE_SHARED_SECRET_BYTES];
Word workspace[GF2RING_BIKE3_DECAPS_WORDS + 64];
Word x[words_for(8 * sizeof pk)], y[std::size(x)];
bool passed_so_far;

void expect(bool condition, const char* what) {
  if (condition) return;
  print("FAILED: ");
  print(what);
  print("\n");
  passed_so_far = false;
}

m4_ref::Word32* workspace32() { return reinterpret_cast<m4_ref::Word32*>(workspace); }

}  // namespace

extern "C" void test_product() { m4_ref::Multiplier(level->r, workspace32()).multiply(x, x, y); }

namespace {

void keygen() {
  status = gf2ring_bike_keygen(level->number, pk, sk, randomness, workspace, current->keygen_words);
}
void encaps() {
  status = gf2ring_bike_encaps(level->number, ciphertext, secret, pk, randomness, workspace,
                               current->encaps_words);
}
void decaps() {
  status =
      gf2ring_bike_decaps(level->number, secret, sk, ciphertext, workspace, current->decaps_words);
}

Cost measure(void (*operation)(), size_t words) {
  std::ranges::fill(workspace, kUntouched);
  std::ranges::fill(secret, 0);
  const Cost cost = board::measure(operation);
  expect(status == GF2RING_BIKE_OK, "the call succeeds");
  expect(std::all_of(workspace, workspace + words, [](Word w) { return w == 0; }),
         "the workspace is wiped");
  expect(
      std::all_of(workspace + words, std::end(workspace), [](Word w) { return w == kUntouched; }),
      "nothing is written past the workspace");
  return cost;
}

void print_row(const char* name, Cost cost, uint32_t cycles, size_t words, size_t argument_bytes,
               const char* flash) {
  const uint32_t memory = words * sizeof(Word);
  print(level->number, 5);
  print("  ");
  print(name);
  print("  ");
  for (const uint32_t figure : {cost.instructions, 1000 * cycles, memory, cost.stack_bytes,
                                uint32_t(memory + cost.stack_bytes + argument_bytes),
                                uint32_t(reinterpret_cast<uintptr_t>(flash))}) {
    print(figure, 14);
  }
  print("\n");
  expect(cost.instructions < 1000 * cycles, "fewer instructions than CCK's cycles");
}

void check_known_answers_and_cost() {
  const Case& c = *current;
  const bike::Layout size(bike::version_5_1(*level));
  randomness = known::kBikeKeygenRandomness.data();
  const Cost keygen_cost = measure(keygen, c.keygen_words);
  randomness = known::kBikeEncapsRandomness.data();
  const Cost encaps_cost = measure(encaps, c.encaps_words);
  expect(known::digest(m4_ref::keccak_permute,
                       {{pk, size.element}, {sk, size.key.size}, {ciphertext, size.ciphertext}}) ==
             c.answer.record,
         "the known keys and ciphertext");
  expect(known::starts_with(secret, c.answer.secret), "the known secret from encaps");
  const Cost decaps_cost = measure(decaps, c.decaps_words);
  expect(known::starts_with(secret, c.answer.secret), "the known secret from decaps");

  ciphertext[0] ^= 1;
  expect(measure(decaps, c.decaps_words) == decaps_cost, "rejection costs the same");
  expect(known::starts_with(secret, c.answer.rejected), "the known secret from rejection");

  // Another exchange, with the two strings of randomness changing places.
  expect(measure(keygen, c.keygen_words) == keygen_cost, "another keygen costs the same");
  randomness = known::kBikeKeygenRandomness.data();
  expect(measure(encaps, c.encaps_words) == encaps_cost, "another encaps costs the same");
  const auto sent = std::to_array(secret);
  expect(measure(decaps, c.decaps_words) == decaps_cost, "another decaps costs the same");
  expect(known::starts_with(secret, sent), "both sides agree");

  decode_element(x, pk, level->r);
  decode_element(y, sk + size.key.h[0], level->r);
  const Cost product_cost = board::measure(test_product);
  expect(memcmp(x, sk + size.key.h[1], size.element) == 0, "h * h0 = h1");

  print_row("product", product_cost, c.cycles[0], m4_ref::Multiplier::memory_words(level->r) / 2,
            3 * size.element, flash_product);
  print_row("keygen ", keygen_cost, c.cycles[1], c.keygen_words,
            bike::kRandomnessBytes + size.element + size.key.size, flash_keygen);
  print_row("encaps ", encaps_cost, c.cycles[2], c.encaps_words,
            bike::kRandomnessBytes + size.element + size.ciphertext + sizeof secret, flash_encaps);
  print_row("decaps ", decaps_cost, c.cycles[3], c.decaps_words,
            size.key.size + size.ciphertext + sizeof secret, flash_decaps);
}

// A decoder forgives a few wrong counters, so SEL and UMAAL are also checked bit by bit.
void check_counters() {
  const uint32_t r = level->r, d = level->d;
  const auto bit = [](const Word* a, uint32_t i) { return uint32_t(a[i / 64] >> i % 64 & 1); };
  uint32_t support[128];
  for (uint32_t k = 0; k < d; ++k) support[k] = k == 1 ? r - 1 : k * 2654435761u % r;
  const Word* const h[2] = {y, y};
  const uint32_t* const supports[2] = {support, support};
  decode_element(x, pk, r);

  m4_ref::Engine<> engine(r, d, workspace32());
  engine.load_key(h, supports);
  engine.load_syndrome(x);
  engine.count(1);
  engine.at_least(y, d / 2);
  bool right = true;
  for (uint32_t j = 0; j < r; ++j) {
    uint32_t counter = 0;
    for (uint32_t k = 0; k < d; ++k) counter += bit(x, (j + support[k]) % r);
    right &= bit(y, j) == (counter >= d / 2);
  }
  expect(right, "the counters match their definition");
}

void check_refusals() {
  const size_t last = bytes_for(level->r) - 1, words = std::size(workspace);
  const auto before = std::to_array(secret);
  expect(gf2ring_bike_keygen(5, pk, sk, randomness, workspace, words) == GF2RING_BIKE_BAD_LEVEL,
         "level 5 is refused");
  expect(gf2ring_bike_decaps(level->number, secret, sk, ciphertext, workspace,
                             current->decaps_words - 1) == GF2RING_BIKE_SMALL_WORKSPACE,
         "a small workspace is refused");
  pk[last] |= 1 << level->r % 8;
  encaps();
  expect(status == GF2RING_BIKE_BAD_PADDING, "a public key with padding is refused");
  ciphertext[last] |= 0x80;
  decaps();
  expect(status == GF2RING_BIKE_BAD_PADDING, "a ciphertext with padding is refused");
  expect(known::starts_with(secret, before), "a refused call writes nothing");
}

}  // namespace

bool board::run() {
  passed_so_far = true;
  print(
      "level  operation  instructions  CCK's cycles     workspace         stack      peak RAM      "
      "   flash\n");
  for (const Case& c : kCases) {
    current = &c;
    level = mdpc::find_level(c.answer.level);
    check_known_answers_and_cost();
    check_counters();
    check_refusals();
  }
  print("Sizes are in bytes. Peak RAM is the workspace, the stack, the inputs and the outputs.\n");
  print(passed_so_far ? "All checks passed.\n" : "Some checks FAILED.\n");
  return passed_so_far;
}
