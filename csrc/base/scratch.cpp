#include "base/scratch.h"

#include <cstring>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "base/ct.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GF2RING_ASAN
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(GF2RING_ASAN)
#include <sanitizer/asan_interface.h>
constexpr size_t kRedZone = 64;
#else
#define ASAN_POISON_MEMORY_REGION(data, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(data, bytes) ((void)0)
constexpr size_t kRedZone = 0;
#endif

namespace gf2ring {
namespace {

constexpr size_t kAlignment = 64;
constexpr size_t kBlockBytes = size_t{1} << 20;
constexpr size_t kKeptBytes = size_t{8} << 20;  // what an idle thread may keep

// Faults on small pages would take a fifth of the time of the longest products.
void prefer_huge_pages([[maybe_unused]] char* data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t skipped = (0 - reinterpret_cast<uintptr_t>(data)) % kHugePage;
  if (bytes < skipped + kHugePage) return;
  madvise(data + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);  // only a hint
#endif
}

struct Block {
  struct Free {
    void operator()(char* data) const { operator delete(data, std::align_val_t{kAlignment}); }
  };
  std::unique_ptr<char, Free> data;
  size_t size;
  size_t before;     // the total size of the earlier blocks
  size_t dirty = 0;  // the extent that the outermost WipeScratch has seen in use
};

}  // namespace

struct Arena {
  std::vector<Block> blocks;
  size_t block = 0, offset = 0;  // the top of the stack
  size_t frames = 0, wipers = 0;
  size_t peak = 0;

  size_t size() const { return blocks.empty() ? 0 : blocks.back().before + blocks.back().size; }

  // Moves the top to a block with room for `count` bytes.
  GF2RING_NOINLINE void make_room(size_t count) {
    size_t next = blocks.empty() ? 0 : block + 1;
    while (next < blocks.size() && blocks[next].size < count) ++next;
    if (next == blocks.size()) {
      const size_t bytes = larger(kBlockBytes, count);
      char* data = static_cast<char*>(operator new(bytes, std::align_val_t{kAlignment}));
      blocks.push_back({std::unique_ptr<char, Block::Free>(data), bytes, size()});
      prefer_huge_pages(data, bytes);
      ASAN_POISON_MEMORY_REGION(data, bytes);
    }
    block = next;
    offset = 0;
  }

  // Calls visit(block, start) on the part of each block that is above the top of the stack.
  template <class Visit>
  void for_free_space(Visit visit) {
    for (size_t i = block; i < blocks.size(); ++i) visit(blocks[i], i == block ? offset : 0);
  }

  void trim() {
    if (frames == 0 && wipers == 0) {
      while (size() > kKeptBytes) blocks.pop_back();
    }
  }
};

static Arena& thread_arena() {
  thread_local Arena arena;
  return arena;
}

Scratch::Scratch() : arena_(thread_arena()), block_(arena_.block), offset_(arena_.offset) {
  ++arena_.frames;
}

Scratch::~Scratch() {
  arena_.block = block_;
  arena_.offset = offset_;
  --arena_.frames;
  if constexpr (kRedZone != 0) {
    arena_.for_free_space([]([[maybe_unused]] Block& b, size_t start) {
      if (b.dirty > start) ASAN_POISON_MEMORY_REGION(b.data.get() + start, b.dirty - start);
    });
  }
  arena_.trim();
}

void* Scratch::bytes(size_t count) {
  Arena& arena = arena_;
  const size_t taken = round_up(count, kAlignment) + kRedZone;
  if (taken < count) throw std::bad_alloc();
  if (arena.blocks.empty() || taken > arena.blocks[arena.block].size - arena.offset) {
    arena.make_room(taken);
  }
  Block& block = arena.blocks[arena.block];
  char* data = block.data.get() + arena.offset;
  arena.offset += taken;
  block.dirty = larger(block.dirty, arena.offset);
  arena.peak = larger(arena.peak, block.before + arena.offset);
  ASAN_UNPOISON_MEMORY_REGION(data, taken - kRedZone);
  return data;
}

Word* Scratch::words(size_t count) { return static_cast<Word*>(bytes(count * sizeof(Word))); }

Word* Scratch::zeroed_words(size_t count) {
  Word* data = words(count);
  std::memset(data, 0, round_up(count, kMaxVecWords) * sizeof(Word));
  return data;
}

WipeScratch::WipeScratch() : arena_(thread_arena()) {
  if (arena_.wipers++ == 0) {
    arena_.for_free_space([](Block& block, size_t start) { block.dirty = start; });
  }
}

WipeScratch::~WipeScratch() {
  arena_.for_free_space([](Block& block, size_t start) {
    if (block.dirty <= start) return;
    char* data = block.data.get() + start;
    ASAN_UNPOISON_MEMORY_REGION(data, block.dirty - start);
    ct::wipe(data, block.dirty - start);
    ASAN_POISON_MEMORY_REGION(data, block.dirty - start);
    block.dirty = start;
  });
  --arena_.wipers;
  arena_.trim();
}

size_t take_scratch_peak() { return std::exchange(thread_arena().peak, 0); }

}  // namespace gf2ring
