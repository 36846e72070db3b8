add_library(tracelane_ui STATIC)
tracelane_sources(tracelane_ui ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(tracelane_ui PROPERTIES AUTOMOC ON)
target_link_libraries(tracelane_ui PUBLIC tracelane_sql tracelane_document tracelane_record Qt6::Widgets Qt6::Charts Qt6::Svg)

tracelane_ui_layer(theme)
tracelane_ui_layer(session USES theme)
tracelane_ui_layer(widgets USES session)
tracelane_ui_layer(models USES widgets)
foreach(view charts plots filter inspector panels summary)
    tracelane_ui_layer(${view} USES models)
endforeach()
tracelane_ui_layer(timeline/model USES charts)
tracelane_ui_layer(timeline/painters USES timeline/model)
tracelane_ui_layer(timeline/views USES timeline/painters)
tracelane_ui_layer(timeline/input USES timeline/views)
tracelane_ui_layer(timeline USES timeline/input)
tracelane_ui_layer(tables USES filter plots)
tracelane_ui_layer(shell USES session)
tracelane_ui_layer(report USES shell widgets)

# Any other folder is a feature. It may use the layers above, but no other feature, and only `window` may use it.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM folders CMakeLists.txt window)
foreach(folder IN LISTS folders)
    if(NOT ui_layers_${folder})
        tracelane_ui_layer(${folder} USES shell timeline tables report)
    endif()
endforeach()

file(GLOB manual CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(tracelane_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})

file(GLOB symbols CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/symbols/*.svg)
qt_add_resources(tracelane_ui icons PREFIX /icons BASE ${PROJECT_SOURCE_DIR}/resources/icons
    FILES ${PROJECT_SOURCE_DIR}/resources/icons/tracelane.png ${symbols})

# The window looks for the samples in ../share from where it runs, in the build tree as in an installation.
file(COPY ${PROJECT_SOURCE_DIR}/resources/samples DESTINATION ${PROJECT_BINARY_DIR}/share/tracelane)
