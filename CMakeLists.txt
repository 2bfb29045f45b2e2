cmake_minimum_required(VERSION 3.18)
project(lakatos VERSION 0.1.0 DESCRIPTION "A rule learner that finds the smallest program" LANGUAGES C)

option(LAKATOS_TESTS "Build the tests" OFF)
option(LAKATOS_FUZZ "Build the fuzzers, with clang" OFF)
option(LAKATOS_WERROR "Treat warnings as errors" OFF)
set(LAKATOS_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Finds SWI-Prolog and clingo again where they are not the system's, as in a conda environment.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")

add_compile_definitions(_GNU_SOURCE XXH_INLINE_ALL)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
if(LAKATOS_WERROR)
  add_compile_options(-Werror)
endif()
if(LAKATOS_SANITIZE)
  # A trap has no message to relocate at every start, and AddressSanitizer prints where it is.
  add_compile_options(-g1 -fsanitize=${LAKATOS_SANITIZE} -fsanitize-undefined-trap-on-error)
  add_link_options(-fsanitize=${LAKATOS_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SWIPL REQUIRED IMPORTED_TARGET swipl)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
# These two are loaded when a database asks for them, so only their headers are needed.
pkg_check_modules(DATABASES REQUIRED sqlite3>=3.37 libpq)
find_library(CLINGO_LIBRARY clingo REQUIRED)
find_path(KHASH_INCLUDE htslib/khash.h REQUIRED)
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)
include_directories(SYSTEM ${KHASH_INCLUDE} ${XXHASH_INCLUDE} ${DATABASES_INCLUDE_DIRS})

find_program(SWIPL_PROGRAM swipl REQUIRED)
set(PROLOG_NAMES ${PROJECT_BINARY_DIR}/generated/prolog_names.inc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
execute_process(COMMAND ${SWIPL_PROGRAM} ${PROJECT_SOURCE_DIR}/src/prolog/names.pl ${PROLOG_NAMES}
  RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "${SWIPL_PROGRAM} could not list its predicates")
endif()

file(GLOB_RECURSE LIBRARY_SOURCES CONFIGURE_DEPENDS src/*.c)
list(FILTER LIBRARY_SOURCES EXCLUDE REGEX "/src/api/(host|server)/")
add_library(lakatos_core STATIC ${LIBRARY_SOURCES})
target_include_directories(lakatos_core PUBLIC include src PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(lakatos_core PRIVATE LAKATOS_VERSION="${PROJECT_VERSION}")
# Most symbols that are looked up at the start are clingo's, so it is searched first.
set(DEPENDENCIES ${CLINGO_LIBRARY} PkgConfig::SWIPL PkgConfig::JANSSON PkgConfig::EXPAT
  PkgConfig::GMP
  PkgConfig::ZLIB PkgConfig::UTF8PROC Threads::Threads ${CMAKE_DL_LIBS} m)
target_link_libraries(lakatos_core PUBLIC ${DEPENDENCIES})

# EMBED_TEXT (base/embed.h) reads these through the assembler, which reports no dependencies.
file(GLOB_RECURSE EMBEDDED CONFIGURE_DEPENDS src/*.pl src/*.lp src/*.css src/*.py src/*.sql)
foreach(text ${EMBEDDED})
  get_filename_component(folder ${text} DIRECTORY)
  file(GLOB neighbours ${folder}/*.c)
  set_property(SOURCE ${neighbours} APPEND PROPERTY OBJECT_DEPENDS ${text})
endforeach()

# The shared library is only the host's side. It finds the program that does the work beside itself.
set(WORKER_FOLDER lakatos-${PROJECT_VERSION})
add_executable(lakatos_worker src/api/server/server.c)
target_link_libraries(lakatos_worker PRIVATE lakatos_core)
# Symbols are bound once in the server, and not again in each fork.
target_link_options(lakatos_worker PRIVATE LINKER:-z,now)
set_target_properties(lakatos_worker PROPERTIES OUTPUT_NAME lakatos-worker
  RUNTIME_OUTPUT_DIRECTORY ${WORKER_FOLDER})

add_library(lakatos_shared SHARED src/api/host/launch_served.c src/api/handle.c src/api/conversation.c
  src/api/output.c src/base/memory.c src/base/text.c src/runtime/channel.c src/runtime/options.c
  src/runtime/outcome.c src/runtime/tuning.c)
add_dependencies(lakatos_shared lakatos_worker)
target_include_directories(lakatos_shared PRIVATE include src)
target_compile_definitions(lakatos_shared PRIVATE LAKATOS_VERSION="${PROJECT_VERSION}"
  WORKER_PATH="${WORKER_FOLDER}/lakatos-worker")
target_link_libraries(lakatos_shared PRIVATE PkgConfig::JANSSON Threads::Threads ${CMAKE_DL_LIBS} m)
set_target_properties(lakatos_shared PROPERTIES OUTPUT_NAME lakatos EXPORT_NAME lakatos
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# The command line has its own copy of the engine, and forks its worker itself.
file(GLOB CLI_SOURCES CONFIGURE_DEPENDS cli/*.c)
list(FILTER CLI_SOURCES EXCLUDE REGEX "/one_process.c$")
add_library(lakatos_cli OBJECT ${CLI_SOURCES})
target_link_libraries(lakatos_cli PUBLIC lakatos_core)
add_executable(lakatos cli/one_process.c)
target_link_libraries(lakatos PRIVATE lakatos_cli)

# The same with MPI, wherever that is installed. Nothing else links it.
find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  file(GLOB MPI_SOURCES CONFIGURE_DEPENDS mpi/*.c)
  add_executable(lakatos-mpi ${MPI_SOURCES})
  target_include_directories(lakatos-mpi PRIVATE cli)
  target_link_libraries(lakatos-mpi PRIVATE lakatos_cli MPI::MPI_C)
endif()

foreach(name calls endurance)
  add_executable(bench_${name} EXCLUDE_FROM_ALL bench/${name}.c)
  target_include_directories(bench_${name} PRIVATE include)
  target_link_libraries(bench_${name} PRIVATE lakatos_shared)
endforeach()

add_executable(bench_record EXCLUDE_FROM_ALL bench/ranks/record.c mpi/rank_process.c)
add_executable(bench_replay EXCLUDE_FROM_ALL bench/ranks/replay.c mpi/hub.c)
target_link_libraries(bench_record PRIVATE lakatos_cli)
target_link_libraries(bench_replay PRIVATE lakatos_core)
foreach(name record replay)
  target_include_directories(bench_${name} PRIVATE cli mpi)
endforeach()

include(packaging/install.cmake)
include(packaging/wheel.cmake)
include(packaging/deb.cmake)

if(LAKATOS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(LAKATOS_FUZZ)
  add_subdirectory(fuzz)
endif()
