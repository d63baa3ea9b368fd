# cmake -DMBEDTLS_SOURCE=<Mbed TLS 3.6's source> -DCORES=<where the two cores were built> ...
cmake_minimum_required(VERSION 3.17)
project(tls13 C CXX)

if(NOT MBEDTLS_SOURCE OR NOT CORES)
  message(FATAL_ERROR "Set MBEDTLS_SOURCE and CORES, as README.md shows.")
endif()

set(MBEDTLS_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/config.h" CACHE FILEPATH "")
set(ENABLE_PROGRAMS OFF CACHE BOOL "")
set(ENABLE_TESTING OFF CACHE BOOL "")
add_subdirectory("${MBEDTLS_SOURCE}" mbedtls EXCLUDE_FROM_ALL)

add_executable(endpoint endpoint.c cores.c)
find_package(Threads REQUIRED)
target_link_libraries(endpoint PRIVATE mbedtls Threads::Threads)
set_target_properties(endpoint PROPERTIES LINKER_LANGUAGE CXX)

# The first to join is asked first, so p256_secure serves only the keys in its slots.
foreach(core multicurve p256_secure)
  add_subdirectory("${CORES}/${core}" ${core})
  cmake_language(CALL ${core}_join_mbedtls mbedcrypto)

  # On a board, leave these out. They are the simulated Verilog, from the folder's `make sim`.
  target_include_directories(endpoint PRIVATE "${CORES}/${core}/sim")
  target_link_libraries(endpoint PRIVATE "${CORES}/${core}/build/lib${core}_sim.a")
endforeach()
