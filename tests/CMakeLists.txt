find_package(Python3 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB SUPPORT CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${SUPPORT})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC lakatos_core PkgConfig::CMOCKA)
set_target_properties(bench_calls PROPERTIES EXCLUDE_FROM_ALL OFF)

# Prolog engines abort at thread exit when the sanitizer owns the signal stack.
set(TEST_ENVIRONMENT
  "ASAN_OPTIONS=use_sigaltstack=0:handle_sigill=1"
  "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0"
  "TSAN_OPTIONS=halt_on_error=1:die_after_fork=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/races.supp"
  "LAKATOS=$<TARGET_FILE:lakatos>"
  "PYTHONDONTWRITEBYTECODE=1")

file(GLOB TESTS CONFIGURE_DEPENDS test_*.c test_*.py)
foreach(source ${TESTS})
  get_filename_component(name ${source} NAME_WE)
  if(source MATCHES "\\.c$")
    add_executable(${name} ${source})
    # Linked first, the shared library provides the public functions.
    if(name MATCHES "^test_(api|host)$")
      target_link_libraries(${name} PRIVATE lakatos_shared)
    endif()
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
  else()
    add_test(NAME ${name} COMMAND Python3::Interpreter -m unittest ${name})
  endif()
  set_tests_properties(${name} PROPERTIES
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} ENVIRONMENT "${TEST_ENVIRONMENT}" TIMEOUT 400)
endforeach()

# The longest start first, so that none is left to run alone at the end.
set_tests_properties(test_enumeration PROPERTIES COST 2)
set_tests_properties(test_table_preferences test_table_cells test_cases PROPERTIES COST 1)
