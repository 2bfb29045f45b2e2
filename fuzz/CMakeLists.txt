# Only the folders that parse, which keeps this build short.
file(GLOB_RECURSE PARSING CONFIGURE_DEPENDS
  ../src/base/*.c ../src/logic/*.c ../src/prolog/*.c ../src/bias/*.c ../src/source/*.c
  ../src/verify/*.c ../src/model/*.c ../src/rewrite/*.c ../src/runtime/*.c)
add_library(fuzzed STATIC ${PARSING} harness.c)
target_include_directories(fuzzed PUBLIC $<TARGET_PROPERTY:lakatos_core,INCLUDE_DIRECTORIES>)
target_compile_definitions(fuzzed PRIVATE $<TARGET_PROPERTY:lakatos_core,COMPILE_DEFINITIONS>)
target_compile_options(fuzzed PUBLIC -fsanitize=fuzzer-no-link -w)
target_link_libraries(fuzzed PUBLIC ${DEPENDENCIES})

add_custom_target(fuzzers)
file(GLOB FUZZERS CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${FUZZERS})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzzed)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
