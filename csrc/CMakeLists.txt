# The engine is built once for each board width and instruction set, as separate Python modules.
# simcli/engine/__init__.py picks one at run time. csrc/Makefile builds the engine's own tests.
cmake_minimum_required(VERSION 3.26)
project(battlesim LANGUAGES C)

# The modules use Python's stable ABI, so one wheel serves every version. A build for another system
# names that system's Python in TARGET_PYTHON.
if(NOT TARGET_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.SABIModule)
elseif(WIN32)
  set(Python_INCLUDE_DIRS ${TARGET_PYTHON}/include)
  set(Python_SABI_LIBRARIES ${TARGET_PYTHON}/libs/python3.lib)
else()
  set(Python_INCLUDE_DIRS ${TARGET_PYTHON}/include/python3.11)
endif()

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
add_group(sliced play/sliced/*.c)
add_group(exact strategies/exact/*.c)
add_group(expert strategies/expert/*.c)
add_group(wary strategies/wary/*.c)
add_group(odds odds/*.c odds/*/*.c)

file(GLOB binding_sources CONFIGURE_DEPENDS binding/*)
add_custom_command(
  OUTPUT binding.c
  DEPENDS ${binding_sources}
  COMMAND ${Python_EXECUTABLE} -m cython --module-name simcli.engine.binding
          ${CMAKE_CURRENT_SOURCE_DIR}/binding/binding.pyx -o binding.c
  VERBATIM)
add_custom_target(binding DEPENDS binding.c)
# The binding only converts arguments, and is slow to optimise.
set_source_files_properties(binding.c PROPERTIES COMPILE_OPTIONS "-Og;-Werror=implicit-function-declaration")

if(ZIG)  # its linker crashes on a bundle, and Python on macOS loads a plain library as well
  string(REPLACE -bundle -shared CMAKE_SHARED_MODULE_CREATE_C_FLAGS "${CMAKE_SHARED_MODULE_CREATE_C_FLAGS}")
endif()
set(module_suffix .abi3.so)
if(WIN32)
  set(module_suffix .pyd)
endif()

function(add_engine path bits)
  set(name _${path}_${bits})
  add_library(engine${name} OBJECT ${engine_sources})
  set_target_properties(engine${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_definitions(engine${name} PUBLIC BOARD_BITS=${bits})
  target_compile_options(engine${name} PUBLIC ${ARGN})

  add_library(${name} MODULE binding.c)
  add_dependencies(${name} binding)
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ${module_suffix})
  target_include_directories(${name} PRIVATE ${Python_INCLUDE_DIRS})
  target_compile_definitions(${name} PRIVATE Py_LIMITED_API=0x030B0000 PyInit_binding=PyInit_${name})
  target_link_libraries(${name} PRIVATE engine${name} $<$<BOOL:${WIN32}>:${Python_SABI_LIBRARIES}>)
  target_link_options(${name} PRIVATE $<$<BOOL:${APPLE}>:-Wl,-undefined,dynamic_lookup>)
  install(TARGETS ${name} DESTINATION simcli/engine)
endfunction()

# The compiler is asked, since it may build for another processor than the system's own.
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" is_x86_64)
set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
foreach(bits 128 256)
  add_engine(portable ${bits})
  if(is_x86_64)
    add_engine(avx2 ${bits} ${avx2})
  endif()
endforeach()
if(is_x86_64)
  add_engine(avx512 128 ${avx2} -mavx512f -mavx512vl -mavx512bw -mavx512dq -mavx512vpopcntdq
             -mavx512vbmi -mavx512vbmi2 -mavx512bitalg)
endif()
