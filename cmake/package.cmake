# One Debian package of everything that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The brokersim maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "deterministic simulator of Azure Service Bus")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Simulates queues, topics, sessions and their clients from a YAML scenario, and
reports throughput, latency, ordering and dead letters. The package holds the
program, example scenarios, and the broker as a static C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The HTML report runs `dot`.
set(CPACK_DEBIAN_PACKAGE_DEPENDS graphviz)
# What linking against brokersim::core needs.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libabsl-dev, libfmt-dev, libre2-dev")
include(CPack)
