add_library(tracelane_ui STATIC)
tracelane_sources(tracelane_ui ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(tracelane_ui PROPERTIES AUTOMOC ON)
target_link_libraries(tracelane_ui PUBLIC tracelane_document Qt6::Widgets Qt6::Charts)
