// The one function of Windows' bcryptprimitives.dll that wheels made with Rust call. Wine 8 lacks
// it.
#include <stddef.h>

extern "C" unsigned char SystemFunction036(void* out, unsigned long bytes);  // RtlGenRandom

extern "C" __declspec(dllexport) int ProcessPrng(void* out, size_t bytes) {
  return SystemFunction036(out, static_cast<unsigned long>(bytes));
}
