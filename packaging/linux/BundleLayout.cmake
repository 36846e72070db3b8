# Run by CPack on the staged files: the .tar.gz brings its libraries along.
if(CPACK_GENERATOR STREQUAL "TGZ")
    execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/bundle-libraries ${CPACK_TEMPORARY_DIRECTORY} ${CPACK_QT_PLUGINS}
        COMMAND_ERROR_IS_FATAL ANY)
endif()
