# The engine is built once for each board width and instruction set, as separate Python modules.
# simcli/engine/__init__.py picks one at run time. csrc/Makefile builds the engine's own tests.
cmake_minimum_required(VERSION 3.20)
project(battlesim LANGUAGES C)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include_directories(.)
# Without contraction, floating point gives the same bits on every processor. GCC's clones of
# functions take a fifth of the build, and gain nothing.
add_compile_options(-ffp-contract=off -fno-math-errno -Wno-psabi $<$<C_COMPILER_ID:GNU>:-fno-ipa-cp-clone>)

# Each group is compiled as one file, so its static names must differ. That inlines what link-time
# optimisation would, and a change recompiles only its own group.
file(GLOB engine_sources CONFIGURE_DEPENDS strategies/*.c)
function(add_group name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
  set(engine_sources ${sources} ${engine_sources} PARENT_SCOPE)
endfunction()
add_group(placers placers/*.c)
add_group(learning learning/*.c)
add_group(luck luck/*.c)
add_group(play base/*.c game/*.c play/*.c)
add_group(exact strategies/exact/*.c)
add_group(expert strategies/expert/*.c)
add_group(wary strategies/wary/*.c)
add_group(odds odds/*.c odds/*/*.c)

file(GLOB binding_sources CONFIGURE_DEPENDS binding/*)
add_custom_command(
  OUTPUT binding.c
  DEPENDS ${binding_sources}
  COMMAND Python::Interpreter -m cython --module-name simcli.engine.binding
          ${CMAKE_CURRENT_SOURCE_DIR}/binding/binding.pyx -o binding.c
  VERBATIM)
add_custom_target(binding DEPENDS binding.c)
# The binding only converts arguments, and is slow to optimise.
set_source_files_properties(binding.c PROPERTIES COMPILE_OPTIONS -Og)

function(add_engine path bits)
  set(name _${path}_${bits})
  add_library(engine${name} OBJECT ${engine_sources})
  set_target_properties(engine${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_definitions(engine${name} PUBLIC BOARD_BITS=${bits})
  target_compile_options(engine${name} PUBLIC ${ARGN})

  python_add_library(${name} MODULE WITH_SOABI binding.c)
  add_dependencies(${name} binding)
  target_compile_definitions(${name} PRIVATE PyInit_binding=PyInit_${name})
  target_link_libraries(${name} PRIVATE engine${name})
  install(TARGETS ${name} DESTINATION simcli/engine)
endfunction()

foreach(bits 128 256)
  add_engine(portable ${bits})
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
    add_engine(avx2 ${bits} -mavx2 -mbmi -mbmi2 -mpopcnt)
  endif()
endforeach()
