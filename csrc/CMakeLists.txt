# The engine is built once for each board width and instruction set, as separate Python modules.
# simcli/engine/__init__.py picks one at run time. csrc/Makefile builds the engine's own tests.
cmake_minimum_required(VERSION 3.20)
project(battlesim LANGUAGES C)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
include(CheckIPOSupported)
check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS base/*.c game/*.c odds/*.c placers/*.c play/*.c strategies/*.c)
file(GLOB binding_sources CONFIGURE_DEPENDS binding/*)

function(add_engine path bits)
  set(name _${path}_${bits})
  add_custom_command(
    OUTPUT ${name}.c
    DEPENDS ${binding_sources}
    COMMAND Python::Interpreter -m cython --module-name simcli.engine.${name}
            -I ${CMAKE_CURRENT_SOURCE_DIR}/binding ${CMAKE_CURRENT_SOURCE_DIR}/binding/binding.pyx
            -o ${name}.c
    VERBATIM)
  # The binding only converts arguments, and is slow to optimise.
  set_source_files_properties(${name}.c PROPERTIES COMPILE_OPTIONS "-O1;-fno-lto")
  python_add_library(${name} MODULE WITH_SOABI ${name}.c ${engine_sources})
  target_include_directories(${name} PRIVATE .)
  target_compile_definitions(${name} PRIVATE BOARD_BITS=${bits})
  # Without contraction, floating point gives the same bits on every processor.
  target_compile_options(${name} PRIVATE -ffp-contract=off -Wno-psabi ${ARGN})
  target_link_options(${name} PRIVATE -ffp-contract=off -Wno-psabi)
  install(TARGETS ${name} DESTINATION simcli/engine)
endfunction()

foreach(bits 128 256)
  add_engine(portable ${bits})
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
    add_engine(avx2 ${bits} -mavx2 -mbmi -mbmi2 -mpopcnt)
  endif()
endforeach()
