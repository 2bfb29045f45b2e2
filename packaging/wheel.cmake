# The files of the Python wheel, as a component that only build_backend.py installs.
set(IN_WHEEL COMPONENT wheel EXCLUDE_FROM_ALL)
set(WHEEL_NAME lakatos-${PROJECT_VERSION})

install(DIRECTORY python/lakatos DESTINATION . ${IN_WHEEL} PATTERN __pycache__ EXCLUDE)
install(TARGETS lakatos_shared LIBRARY DESTINATION lakatos ${IN_WHEEL} NAMELINK_SKIP)
install(TARGETS lakatos_worker DESTINATION lakatos/${WORKER_FOLDER} ${IN_WHEEL})
# The program itself goes on the path: a Python launcher would take longer than most runs.
install(TARGETS lakatos RUNTIME DESTINATION ${WHEEL_NAME}.data/scripts ${IN_WHEEL})
install(DIRECTORY ${GENERATED}/share DESTINATION ${WHEEL_NAME}.data/data ${IN_WHEEL})

configure_file(packaging/METADATA.in ${GENERATED}/METADATA @ONLY)
install(FILES ${GENERATED}/METADATA DESTINATION ${WHEEL_NAME}.dist-info ${IN_WHEEL})
