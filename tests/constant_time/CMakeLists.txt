# The native library with GF2RING_TAINT, under each watcher. test_taint.py drives this.
cmake_minimum_required(VERSION 3.18)
project(gf2ring_taint LANGUAGES CXX)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(CMAKE_CXX_STANDARD 20)
add_compile_definitions(GF2RING_TAINT)
add_compile_options(-gdwarf-4 -g1)  # valgrind cannot read all of DWARF 5
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_definitions(GF2RING_AARCH64)
  set(watchers watch_trace)
else()
  set(watchers watch_valgrind watch_trace)
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
set(CMAKE_CXX_COMPILER_LAUNCHER ${Python_EXECUTABLE} -S ${here}/probes.py)

set(GF2RING_PYTHON OFF CACHE BOOL "")
add_subdirectory(../.. library)
foreach(backend portable avx2 avx2_vpclmul avx512 neon)
  if(TARGET gf2ring_${backend})
    target_sources(gf2ring_${backend} PRIVATE ${here}/planted.cpp)
  endif()
endforeach()

# The cases only call the library, and compile faster this way.
add_library(cases OBJECT main.cpp decoder_cases.cpp ring_cases.cpp scheme_cases.cpp)
target_link_libraries(cases PUBLIC gf2ring_native)
target_compile_options(cases PUBLIC -O0)

foreach(watcher IN LISTS watchers)
  add_executable(${watcher} ${watcher}.cpp)
  target_link_libraries(${watcher} PRIVATE cases)
endforeach()
target_link_options(watch_trace PRIVATE -static)  # so that Bochs and qemu can run it

# What valgrind cannot run is traced.
if(TARGET gf2ring_neon)
  target_compile_definitions(gf2ring_neon PRIVATE GF2RING_TRACED)
  # A jump table's entries are single bytes here, too short to reach across the probes.
  target_compile_options(gf2ring_neon PRIVATE -fno-jump-tables)
else()
  target_compile_definitions(gf2ring_avx2_vpclmul PRIVATE GF2RING_TRACED)
  if(NOT GF2RING_AVX512_STAND_INS)
    target_compile_definitions(gf2ring_avx512 PRIVATE GF2RING_TRACED)
  endif()
endif()
