# Builds the bitcode, links a kernel with it, and checks the kernel against the C library:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=FOLDER-OF-THE-C-LIBRARY && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(oxclc_example C)

find_program(OXCLC oxclc REQUIRED)
find_program(CLANG NAMES clang clang-22 clang-19 clang-15 REQUIRED)
find_library(OXCLC_HOST oxclc_host REQUIRED)
find_path(OXCLC_HOST_INCLUDE oxclc_host.h REQUIRED)
set(TRIPLE ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)

add_custom_command(
  OUTPUT oxclc.bc
  COMMAND ${OXCLC} build --target ${TRIPLE} --clang ${CLANG} -o oxclc.bc
  DEPENDS ${OXCLC}
  VERBATIM)
add_custom_command(
  OUTPUT kernel.o
  COMMAND ${CLANG} --target=${TRIPLE} -O2 -fPIC -c ${CMAKE_CURRENT_SOURCE_DIR}/kernel.cl
          -Xclang -mlink-builtin-bitcode -Xclang oxclc.bc -o kernel.o
  DEPENDS kernel.cl oxclc.bc
  VERBATIM)

add_executable(same_bits main.c ${CMAKE_CURRENT_BINARY_DIR}/kernel.o)
target_include_directories(same_bits PRIVATE ${OXCLC_HOST_INCLUDE})
target_link_libraries(same_bits PRIVATE ${OXCLC_HOST} ${CMAKE_DL_LIBS} m pthread)
