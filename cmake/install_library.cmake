# The core, for find_package(brokersim).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/brokersim)
install(FILES models/library/brokersim/service_bus.hpp DESTINATION ${headers})
install(DIRECTORY models/base models/message models/history DESTINATION ${headers}/models
        FILES_MATCHING PATTERN *.hpp)
install(FILES models/broker/options.hpp DESTINATION ${headers}/models/broker)
target_include_directories(brokersim_core INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR};${headers}>")

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/brokersim)
install(TARGETS brokersim_core brokersim_models brokersim_history EXPORT brokersim-targets)
install(EXPORT brokersim-targets NAMESPACE brokersim:: DESTINATION ${config})
write_basic_package_version_file(brokersim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/brokersim-config.cmake ${PROJECT_BINARY_DIR}/brokersim-config-version.cmake DESTINATION ${config})
