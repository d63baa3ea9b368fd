# Mbed TLS, its suites and our checks, on the cores whose folders are in the build directory.
cmake_minimum_required(VERSION 3.17)
project(psa_tests C CXX)
find_package(Threads REQUIRED)

# Mbed TLS's test helpers read the configuration, but do not link to its libraries.
include_directories(.)
foreach(core IN LISTS CORES)
  include_directories("${CMAKE_BINARY_DIR}/${core}/psa")
endforeach()
if(ALONE)
  set(MBEDTLS_USER_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/alone.h" CACHE FILEPATH "")
  set(MBEDTLS_FATAL_WARNINGS OFF CACHE BOOL "") # its debug.c has one in this configuration
endif()
set(ENABLE_PROGRAMS OFF CACHE BOOL "")
set(ENABLE_TESTING ON CACHE BOOL "")
add_subdirectory("${MBEDTLS_SOURCE}" mbedtls EXCLUDE_FROM_ALL)
target_compile_options(mbedcrypto PRIVATE -O1)

foreach(core IN LISTS CORES)
  set(folder "${CMAKE_BINARY_DIR}/${core}")
  add_subdirectory("${folder}" ${core}_build)
  cmake_language(CALL ${core}_join_mbedtls mbedcrypto)

  # Every program that links to the library starts with the core attached.
  target_sources(mbedcrypto INTERFACE "${folder}/attach.c")
  target_include_directories(mbedcrypto INTERFACE "${folder}/sim")
  target_link_libraries(mbedcrypto INTERFACE "${folder}/sim.a" stdc++ m ${CMAKE_THREAD_LIBS_INIT})
endforeach()

foreach(program checks slot_checks)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE mbedcrypto)
endforeach()
