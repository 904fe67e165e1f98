# The native library with GF2RING_TAINT, under each watcher. test_taint.py drives this.
cmake_minimum_required(VERSION 3.18)
project(gf2ring_taint LANGUAGES CXX)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(CMAKE_CXX_STANDARD 20)
add_compile_definitions(GF2RING_TAINT)
add_compile_options(-gdwarf-4 -g1)  # valgrind cannot read all of DWARF 5

find_package(Python REQUIRED COMPONENTS Interpreter)
set(CMAKE_CXX_COMPILER_LAUNCHER ${Python_EXECUTABLE} -S ${here}/probes.py)

set(GF2RING_PYTHON OFF CACHE BOOL "")
add_subdirectory(../.. library)
foreach(backend portable avx2 avx2_vpclmul avx512)
  target_sources(gf2ring_${backend} PRIVATE ${here}/planted.cpp)
endforeach()

# The cases only call the library, and compile faster this way.
add_library(cases OBJECT main.cpp decoder_cases.cpp ring_cases.cpp scheme_cases.cpp)
target_link_libraries(cases PUBLIC gf2ring_native)
target_compile_options(cases PUBLIC -O0)

foreach(watcher watch_valgrind watch_trace)
  add_executable(${watcher} ${watcher}.cpp)
  target_link_libraries(${watcher} PRIVATE cases)
endforeach()
target_link_options(watch_trace PRIVATE -static)  # so that Bochs can run it

# What valgrind cannot run is traced.
target_compile_definitions(gf2ring_avx2_vpclmul PRIVATE GF2RING_TRACED)
if(NOT GF2RING_AVX512_STAND_INS)
  target_compile_definitions(gf2ring_avx512 PRIVATE GF2RING_TRACED)
endif()
