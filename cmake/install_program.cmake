# The program, with its examples and its manual.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

install(TARGETS brokersim)
# Not with the manual, as minimal systems leave /usr/share/doc out.
install(DIRECTORY scenarios notebooks DESTINATION ${CMAKE_INSTALL_DATADIR}/brokersim
        PATTERN __pycache__ EXCLUDE PATTERN .ipynb_checkpoints EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The manual's links to ../scenarios lead through this.
file(RELATIVE_PATH scenarios ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/brokersim/scenarios)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/doc)
file(CREATE_LINK ${scenarios} ${PROJECT_BINARY_DIR}/doc/scenarios SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/doc/scenarios TYPE DOC)
