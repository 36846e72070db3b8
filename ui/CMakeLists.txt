add_library(tracelane_ui STATIC)
tracelane_sources(tracelane_ui ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(tracelane_ui PROPERTIES AUTOMOC ON)
target_link_libraries(tracelane_ui PUBLIC tracelane_document Qt6::Widgets Qt6::Charts)

file(GLOB manual CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(tracelane_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})

qt_add_resources(tracelane_ui icons PREFIX /icons BASE ${PROJECT_SOURCE_DIR}/resources/icons
    FILES ${PROJECT_SOURCE_DIR}/resources/icons/tracelane.png)

# The window looks for the sample in ../share from where it runs, in the build tree as in an installation.
set(sample ${PROJECT_SOURCE_DIR}/resources/samples/bench-6.1.data)
file(COPY ${sample} DESTINATION ${PROJECT_BINARY_DIR}/share/tracelane/samples)
