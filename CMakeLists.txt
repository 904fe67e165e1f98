cmake_minimum_required(VERSION 3.18)
project(gf2ring LANGUAGES CXX)
include(CheckCXXSourceCompiles)

option(GF2RING_PYTHON "Build the extension module, not the native library alone" ON)
option(GF2RING_NEON_SHA3 "Let neon need Arm's SHA-3 instructions, which every Mac has" ${APPLE})
option(GF2RING_EVERY_BACKEND "Fail if the compiler cannot build a backend" OFF)
option(GF2RING_WERROR "Treat warnings as errors" OFF)
set(GF2RING_AVX512_STAND_INS "" CACHE FILEPATH
  "For tests without AVX-512: a header that stands in for the intrinsics of avx512")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

set(CSRC ${CMAKE_CURRENT_SOURCE_DIR}/csrc)

add_library(gf2ring_settings INTERFACE)
target_include_directories(gf2ring_settings INTERFACE ${CSRC})
if(CMAKE_CXX_COMPILER_ID STREQUAL MSVC)
  # m4_ref derives its circuits at compile time.
  target_compile_options(gf2ring_settings INTERFACE
    /constexpr:steps100000000 /Zc:preprocessor /permissive- /bigobj)
elseif(MSVC)
  # clang-cl, whose /O2 stops short of the level that the kernels are tuned for.
  target_compile_options(gf2ring_settings INTERFACE /bigobj /clang:-fno-strict-aliasing
    $<$<CONFIG:Release>:/clang:-O3> /W4 $<$<BOOL:${GF2RING_WERROR}>:/WX>)
  target_compile_definitions(gf2ring_settings INTERFACE _CRT_SECURE_NO_WARNINGS)
else()
  # Kernels view one buffer as words and as vectors.
  target_compile_options(gf2ring_settings INTERFACE
    -fno-strict-aliasing -Wall -Wextra $<$<BOOL:${GF2RING_WERROR}>:-Werror>)
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT MSVC)
  # Lets ccache keep what uses a precompiled header.
  target_compile_options(gf2ring_settings INTERFACE "SHELL:-Xclang -fno-pch-timestamp")
endif()

# The native library. Everything in it but the backends uses baseline instructions only.
find_package(Threads REQUIRED)
add_library(gf2ring_native STATIC
  ${CSRC}/kernels/keccak/m4_ref.cpp ${CSRC}/kernels/product/m4_ref.cpp)
# Each folder compiles as one file, to save time. No two of its files may use the same private name.
set_target_properties(gf2ring_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder base m4_ref ring mdpc simulation schemes)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CSRC}/${folder}/*.cpp)
  target_sources(gf2ring_native PRIVATE ${sources})
  set_property(SOURCE ${sources} PROPERTY UNITY_GROUP ${folder})
endforeach()
# An object of its own, which the constant-time tests replace when they link.
set_property(SOURCE ${CSRC}/base/os_random.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(gf2ring_native PUBLIC gf2ring_settings Threads::Threads)
# Most of these files take less time to compile than the standard headers that they include.
target_precompile_headers(gf2ring_native PRIVATE <algorithm> <array> <atomic> <bit> <chrono> <cmath>
  <deque> <functional> <map> <memory> <mutex> <span> <string> <unordered_map> <vector>)
if(WIN32)
  target_link_libraries(gf2ring_native PUBLIC bcrypt)
endif()
if(MSVC)
  # Otherwise a mutex crashes where another package has loaded an msvcp140.dll from before 2024.
  target_compile_definitions(gf2ring_native PUBLIC _DISABLE_CONSTEXPR_MUTEX_CONSTRUCTOR)
else()
  # A seed gives the same counts everywhere, so thresholds must round alike: no fused multiply-add.
  target_compile_options(gf2ring_native PUBLIC -ffp-contract=off)
endif()

# The kernels that have a variant for a backend, in csrc/kernels/<kernel>/<backend>.h. The generic
# source of such a kernel includes GF2RING_<KERNEL>_VARIANT.
set(variants_avx2 divsteps hqc_code rotation sampler)
set(variants_avx2_vpclmul divsteps)
set(variants_avx512 bytefft divsteps fafft hqc_code keccak rotation sampler)
set(variants_neon hqc_code sampler)

# Compiles each kernel's generic source once more, against the vector type in csrc/<name>, with the
# flags that follow. A compiler that cannot build the vector type leaves the backend out.
function(add_backend name)
  string(TOUPPER ${name} NAME)
  string(REPLACE _ / folder ${name})
  string(JOIN " " CMAKE_REQUIRED_FLAGS ${ARGN})
  set(CMAKE_REQUIRED_INCLUDES ${CSRC} ${CSRC}/${folder})
  set(CMAKE_REQUIRED_DEFINITIONS -DGF2RING_ISA=${name})
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  if(NOT name STREQUAL "portable")
    check_cxx_source_compiles("#include \"kernels/common/probe.h\"" GF2RING_BUILD_${NAME})
    if(NOT GF2RING_BUILD_${NAME} AND GF2RING_EVERY_BACKEND)
      message(FATAL_ERROR "This compiler cannot build the ${name} backend.")
    elseif(NOT GF2RING_BUILD_${NAME})
      message(WARNING "This compiler cannot build the ${name} backend, so it is left out.")
      return()
    endif()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${CSRC}/kernels/*/generic*.cpp)
  if(name STREQUAL "avx2_vpclmul")
    # Only the families that are declared with GF2RING_KERNEL_TABLE_WITH_VPCLMUL.
    list(FILTER sources INCLUDE REGEX "/kernels/(divsteps|fafft|linear|product)/[^/]*$")
  endif()
  add_library(gf2ring_${name} OBJECT ${sources})
  target_link_libraries(gf2ring_${name} PRIVATE gf2ring_settings)
  target_include_directories(gf2ring_${name} PRIVATE ${CSRC}/${folder})
  target_compile_definitions(gf2ring_${name} PRIVATE GF2RING_ISA=${name})
  foreach(kernel IN LISTS variants_${name})
    string(TOUPPER ${kernel} KERNEL)
    target_compile_definitions(gf2ring_${name} PRIVATE
      GF2RING_${KERNEL}_VARIANT="kernels/${kernel}/${name}.h")
  endforeach()
  target_compile_options(gf2ring_${name} PRIVATE ${ARGN})
  if(name MATCHES "^avx2" OR (name STREQUAL "avx512" AND NOT GF2RING_AVX512_STAND_INS))
    target_precompile_headers(gf2ring_${name} PRIVATE <immintrin.h>)
    if(name STREQUAL "avx512" AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
      # GCC 12 warns about its own intrinsics, and no pragma reaches a precompiled header.
      target_compile_options(gf2ring_${name} PRIVATE -Wno-uninitialized -Wno-maybe-uninitialized)
    endif()
  endif()
  target_compile_definitions(gf2ring_settings INTERFACE GF2RING_HAVE_${NAME})
  target_sources(gf2ring_native PRIVATE $<TARGET_OBJECTS:gf2ring_${name}>)
endfunction()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC takes the files that it compiles as one for headers.
  target_compile_options(gf2ring_native PRIVATE -Wno-subobject-linkage)
  # These kernels are written in an order that fits the registers, and GCC would undo it.
  set_property(SOURCE ${CSRC}/kernels/product/generic.cpp PROPERTY
    COMPILE_OPTIONS -fno-tree-reassoc -fno-tree-ter -fno-schedule-insns2)
endif()

add_backend(portable)
set(processor ${CMAKE_SYSTEM_PROCESSOR})
if(APPLE AND CMAKE_OSX_ARCHITECTURES)
  set(processor ${CMAKE_OSX_ARCHITECTURES})
  if(processor MATCHES ";")
    message(FATAL_ERROR "Build for one architecture at a time, as with ARCHFLAGS='-arch arm64'.")
  endif()
endif()
if(processor MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  if(CMAKE_CXX_COMPILER_ID STREQUAL MSVC)
    # It takes any intrinsic under any flag. avx512 needs inline assembly, which it lacks.
    add_backend(avx2 /arch:AVX2)
    add_backend(avx2_vpclmul /arch:AVX2)
    message(STATUS "MSVC leaves out the avx512 backend, which clang-cl builds.")
  else()
    set(avx2 -mavx2 -mpclmul -mbmi -mbmi2 -mpopcnt)
    if((WIN32 OR CYGWIN) AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
      # GCC spills wide vectors with aligned moves, to a stack that it does not align on Windows
      # (its bug 54412). An assembler without this option, before 2.38, leaves these backends out.
      list(APPEND avx2 -Wa,-muse-unaligned-vector-move)
    endif()
    add_backend(avx2 ${avx2})
    add_backend(avx2_vpclmul ${avx2} -mvpclmulqdq)
    if(GF2RING_AVX512_STAND_INS)
      add_backend(avx512 ${avx2} -include${GF2RING_AVX512_STAND_INS} -Wno-psabi)
      set_property(SOURCE ${CSRC}/base/backend.cpp PROPERTY COMPILE_DEFINITIONS
        GF2RING_AVX512_STAND_INS)
    else()
      add_backend(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi
        -mavx512vbmi2 -mavx512vpopcntdq -mgfni -mvpclmulqdq)
    endif()
  endif()
elseif(processor MATCHES "^(aarch64|arm64)$")
  if(GF2RING_NEON_SHA3)
    list(APPEND variants_neon keccak)
    set(neon -march=armv8.2-a+crypto+sha3)
    target_compile_definitions(gf2ring_native PRIVATE GF2RING_NEON_SHA3)
  else()
    set(neon -march=armv8-a+crypto)
  endif()
  add_backend(neon ${neon})
endif()

if(GF2RING_PYTHON)
  if(NOT PYBIND11_USE_CROSSCOMPILING)
    set(interpreter Interpreter)
  endif()
  find_package(Python 3.10 REQUIRED COMPONENTS ${interpreter} Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS ${CSRC}/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${sources})
  # Compiled as one file, so that pybind11 is compiled once. No two may use the same private name.
  set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(_core PRIVATE gf2ring_native)
  target_compile_definitions(_core PRIVATE
    GF2RING_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  if(NOT MSVC)
    # No kernel lives here, and pybind11 compiles much faster this way.
    target_compile_options(_core PRIVATE -O1)
  endif()
  install(TARGETS _core DESTINATION gf2ring)
endif()
