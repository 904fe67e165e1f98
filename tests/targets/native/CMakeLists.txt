# The native library without Python, and a program that tests one of its backends.
cmake_minimum_required(VERSION 3.18)
project(native_test LANGUAGES CXX)

set(GF2RING_PYTHON OFF)
add_subdirectory(../../.. gf2ring)

add_executable(native_test main.cpp)
target_compile_features(native_test PRIVATE cxx_std_20)
target_link_libraries(native_test PRIVATE gf2ring_native)
target_compile_options(native_test PRIVATE -O1)  # it only calls the library
