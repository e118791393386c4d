# find_package(breakeven) gives breakeven::breakeven, and breakeven::gpu to link in its place.
# breakeven::static and breakeven::gpu_static are the same as static libraries.
function(_breakeven_import target library kind needs)
  if(TARGET ${target})
    return()
  endif()
  # This file may have been found through a link, such as /lib for /usr/lib.
  get_filename_component(here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(libraries "${here}/../.." ABSOLUTE)
  get_filename_component(headers "${libraries}/@HEADERS@" ABSOLUTE)
  separate_arguments(needs UNIX_COMMAND "${needs}")
  add_library(${target} ${kind} IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${libraries}/${library}.a"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}"
    INTERFACE_LINK_LIBRARIES "${needs}")
  if(kind STREQUAL "SHARED")
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${libraries}/${library}.so.@VERSION@"
      IMPORTED_SONAME "${library}.so.@MAJOR@")
  endif()
endfunction()

_breakeven_import(breakeven::breakeven libbreakeven SHARED "")
_breakeven_import(breakeven::gpu libbreakeven-gpu SHARED "")
_breakeven_import(breakeven::static libbreakeven STATIC "@LIBS@")
_breakeven_import(breakeven::gpu_static libbreakeven-gpu STATIC "@GPU_LIBS@")
