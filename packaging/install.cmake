# What `cmake --install` puts in place: the program, its manual and completions, and the C library.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(GENERATED ${PROJECT_BINARY_DIR}/generated)
set(PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/lakatos)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
install(TARGETS lakatos)
if(TARGET lakatos-mpi)
  install(TARGETS lakatos-mpi COMPONENT mpi)
endif()
install(TARGETS lakatos_shared EXPORT lakatos INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS lakatos_worker DESTINATION ${CMAKE_INSTALL_LIBDIR}/${WORKER_FOLDER})
install(FILES include/lakatos.h TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC OPTIONAL PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)

install(EXPORT lakatos NAMESPACE lakatos:: FILE lakatos-config.cmake DESTINATION ${PACKAGE_DIR})
write_basic_package_version_file(${GENERATED}/lakatos-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${GENERATED}/lakatos-config-version.cmake DESTINATION ${PACKAGE_DIR})

# Paths start from the file's own folder, so that they hold under any prefix.
file(RELATIVE_PATH INCLUDE_FROM_PKGCONFIG
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/lakatos.pc.in ${GENERATED}/lakatos.pc @ONLY)
install(FILES ${GENERATED}/lakatos.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Installs what `lakatos --generate FORMAT` prints as the file `path`, under the data folder.
function(install_generated format path)
  set(file ${GENERATED}/share/${path})
  get_filename_component(folder ${path} DIRECTORY)
  file(MAKE_DIRECTORY ${GENERATED}/share/${folder})
  add_custom_command(TARGET lakatos POST_BUILD COMMAND lakatos --generate ${format} > ${file})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/${folder})
endfunction()

install_generated(man man/man1/lakatos.1)
install_generated(bash bash-completion/completions/lakatos)
install_generated(zsh zsh/site-functions/_lakatos)
install_generated(fish fish/vendor_completions.d/lakatos.fish)
