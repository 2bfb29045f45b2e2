# The Debian packages, which `make package` builds: one for each component, so that only
# lakatos-mpi needs MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Lakatos developers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)

set(CPACK_COMPONENTS_ALL main)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME lakatos)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
  "Lakatos learns logic programs from examples and background knowledge, and
layered rules from tables and databases. This package has the command line,
the C library and its header.")
# Backgrounds load SWI-Prolog's libraries, and databases their clients, which no linker sees.
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "swi-prolog-core-packages, libsqlite3-0 (>= 3.37)")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS libpq5)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "graphviz, lakatos-mpi")

if(TARGET lakatos-mpi)
  list(APPEND CPACK_COMPONENTS_ALL mpi)
  set(CPACK_DEBIAN_MPI_DESCRIPTION
    "This package has lakatos-mpi, which spreads many tasks, or one search, over the
ranks of an MPI job.")
  set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "lakatos (= ${PROJECT_VERSION}), openmpi-bin")
endif()

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_layout.cmake)
include(CPack)
