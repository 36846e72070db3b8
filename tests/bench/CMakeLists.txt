add_executable(tracelane-bench)
tracelane_sources(tracelane-bench ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tracelane-bench PRIVATE tracelane_ui CLI11::CLI11 PkgConfig::zstd)
target_include_directories(tracelane-bench SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_compile_definitions(tracelane-bench PRIVATE
    TRACELANE_SAMPLE="${PROJECT_SOURCE_DIR}/resources/samples/bench-6.1.data"
    TRACELANE_STACK_SAMPLE="${PROJECT_SOURCE_DIR}/tests/data/stack.data")
