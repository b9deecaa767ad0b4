# The files by which other builds find tasktrail, and CPack's packages.

include(CMakePackageConfigHelpers)
set(lib "${PROJECT_BINARY_DIR}/lib")
configure_file("${CMAKE_CURRENT_LIST_DIR}/tasktrailConfig.cmake.in"
               "${lib}/cmake/tasktrail/tasktrailConfig.cmake" @ONLY)
configure_file("${CMAKE_CURRENT_LIST_DIR}/TasktrailInstrument.cmake" "${lib}/cmake/tasktrail"
               COPYONLY)
write_basic_package_version_file("${lib}/cmake/tasktrail/tasktrailConfigVersion.cmake"
                                 COMPATIBILITY SameMinorVersion)
configure_file("${CMAKE_CURRENT_LIST_DIR}/tasktrail.pc.in" "${lib}/pkgconfig/tasktrail.pc" @ONLY)
install(DIRECTORY "${lib}/cmake" "${lib}/pkgconfig" DESTINATION lib)
install(FILES LICENSE DESTINATION share/doc/tasktrail)
install(DIRECTORY docs DESTINATION share/doc/tasktrail OPTIONAL)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME
    "tasktrail-${PROJECT_VERSION}-clang${LLVM_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR}")
# A package is for one architecture, so it leaves out the cross-built runtimes.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")
set(CPACK_COMPONENTS_ALL Unspecified)
set(CPACK_PACKAGE_CONTACT "The tasktrail project")
set(CPACK_PACKAGE_DESCRIPTION
    "A plugin for Clang ${LLVM_VERSION_MAJOR}, its runtime, and the command that reads its logs.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The runtime opens libunwind with dlopen, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}, libunwind8")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "${PROJECT_SOURCE_DIR}/build[^/]*/")
include(CPack)
