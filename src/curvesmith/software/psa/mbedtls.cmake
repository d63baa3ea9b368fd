# curvesmith_join_mbedtls(LIBRARY) builds the PSA driver into Mbed TLS 3.6. LIBRARY is the target that
# compiles psa_crypto.c, usually `mbedcrypto`. Mbed TLS's own tree is not changed: the target gets a
# copy of that file with one more #include. Several cores may join one library, and are asked in
# the order in which they joined.
function(curvesmith_join_mbedtls library)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  get_target_property(sources ${library} SOURCES)
  get_target_property(base ${library} SOURCE_DIR)
  set(original "${sources}")
  list(FILTER original INCLUDE REGEX "(^|/)psa_crypto\\.c$")
  list(LENGTH original count)
  if(NOT count EQUAL 1)
    message(FATAL_ERROR "${library} does not compile psa_crypto.c. Name Mbed TLS's crypto library.")
  endif()
  list(REMOVE_ITEM sources "${original}")
  get_filename_component(original "${original}" ABSOLUTE BASE_DIR "${base}")

  file(READ "${original}" text)
  set(line "#include \"psa_crypto_driver_wrappers_no_static.h\"")
  string(FIND "${text}" "${line}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "${original} has no line ${line}. Use Mbed TLS 3.6.")
  endif()
  string(REPLACE "${line}" "${line}\n#include \"curvesmith_mbedtls.h\"" text "${text}")

  # The second step leaves an unchanged copy alone, so that it is not compiled again.
  set(copy "${CMAKE_BINARY_DIR}/curvesmith_in_${library}/psa_crypto.c")
  file(WRITE "${copy}.new" "${text}")
  configure_file("${copy}.new" "${copy}" COPYONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")

  file(GLOB driver "${here}/*.c")
  set_property(TARGET ${library} PROPERTY SOURCES ${sources} "${copy}" ${driver})
  get_filename_component(neighbours "${original}" DIRECTORY)
  target_include_directories(${library} PRIVATE "${neighbours}" PUBLIC "$<BUILD_INTERFACE:${here}>")

  # Mbed TLS's two optional libraries read its configuration, which may include a header from here.
  get_target_property(linked ${library} LINK_LIBRARIES)
  list(FILTER linked INCLUDE REGEX "(everest|p256m)$")
  foreach(optional IN LISTS linked)
    target_include_directories(${optional} PRIVATE "${here}")
  endforeach()
  target_link_libraries(${library} PUBLIC "$<BUILD_INTERFACE:curvesmith_driver>")
endfunction()
