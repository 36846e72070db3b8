# Gives each program its icon, its version and its manifest.
enable_language(RC)

set(svg ${PROJECT_SOURCE_DIR}/resources/icons/tracelane.svg)
foreach(size 16 24 32 48 64 256)
    execute_process(COMMAND rsvg-convert -w ${size} -h ${size} -o ${CMAKE_CURRENT_BINARY_DIR}/${size}.png ${svg}
        COMMAND_ERROR_IS_FATAL ANY)
endforeach()
execute_process(COMMAND icotool -c -o tracelane.ico 16.png 24.png 32.png 48.png 64.png --raw=256.png
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)

configure_file(resources.rc.in resources.rc @ONLY)
add_library(tracelane_windows_resources OBJECT ${CMAKE_CURRENT_BINARY_DIR}/resources.rc)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/resources.rc
    PROPERTIES OBJECT_DEPENDS "${svg};${CMAKE_CURRENT_SOURCE_DIR}/tracelane.manifest")
target_link_libraries(tracelane-cli PRIVATE tracelane_windows_resources)
if(TRACELANE_WINDOW)
    target_link_libraries(tracelane PRIVATE tracelane_windows_resources)
    target_link_options(tracelane PRIVATE -fstack-protector)  # Qt is built with it, and MinGW keeps its runtime apart.
endif()
