# A CMake toolchain of `zig cc`, which is Clang with the C library of every system, and is on PyPI.
# ZIG is the program. ZIG_TARGET, such as aarch64-macos.11.0, names another system than this one.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)
set(target ${ZIG_TARGET})
if(ZIG_TARGET MATCHES "windows")
  set(CMAKE_SYSTEM_NAME Windows)
elseif(ZIG_TARGET MATCHES "macos")
  set(CMAKE_SYSTEM_NAME Darwin)
elseif(ZIG_TARGET)
  set(CMAKE_SYSTEM_NAME Linux)
else()
  set(target native)
endif()

# Left to itself, Zig would use all that this machine's processor has, and add checks for UB.
set(CMAKE_C_COMPILER ${ZIG} cc -target ${target} -mcpu=baseline -fno-sanitize=undefined -s)
set(CMAKE_LINK_DEPENDS_USE_LINKER FALSE)
set(CMAKE_STRIP "" CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL "" CACHE FILEPATH "")
