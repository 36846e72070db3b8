include(GoogleTest)

add_library(tracelane_test_support STATIC)
tracelane_sources(tracelane_test_support ${CMAKE_CURRENT_SOURCE_DIR}/support)
target_link_libraries(tracelane_test_support
    PUBLIC tracelane_document GTest::gmock nlohmann_json::nlohmann_json ZLIB::ZLIB PkgConfig::zstd
    PkgConfig::archive)
target_compile_definitions(tracelane_test_support PRIVATE
    TRACELANE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TRACELANE_BINARY_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# One program, NAME_tests, from every source under the folder NAME.
function(tracelane_tests name)
    add_executable(${name}_tests)
    tracelane_sources(${name}_tests ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(${name}_tests PRIVATE tracelane_test_support ${ARGN})
    # Optimising a test takes far longer than running it.
    target_compile_options(${name}_tests PRIVATE $<$<CONFIG:Release>:-O0>)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES LABELS ${name} TIMEOUT 600)
endfunction()

if(TRACELANE_TESTS)
    foreach(name io tracepoint trace readers view query analysis export document sql record cli robustness)
        tracelane_tests(${name} GTest::gmock_main)
    endforeach()

    set(architecture ${PROJECT_SOURCE_DIR}/docs/architecture.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${architecture})
    file(READ ${architecture} page)
    string(REGEX MATCH "```cpp([^`]*)```" example "${page}")
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/generated/architecture_example.inc CONTENT "${CMAKE_MATCH_1}" @ONLY)
    target_include_directories(analysis_tests PRIVATE ${PROJECT_BINARY_DIR}/include)

    target_link_libraries(sql_tests PRIVATE tracelane_sql SQLite::SQLite3)
    add_dependencies(sql_tests tracelane-cli)
    target_link_libraries(record_tests PRIVATE tracelane_record)
    add_dependencies(record_tests tracelane-cli)
    target_link_libraries(tracepoint_tests PRIVATE PkgConfig::re2)
    pkg_check_modules(traceevent IMPORTED_TARGET libtraceevent)
    if(traceevent_FOUND)
        target_link_libraries(tracepoint_tests PRIVATE PkgConfig::traceevent)
    else()
        message(WARNING "libtraceevent is not installed, so the tests that compare with it are left out.")
        set_source_files_properties(tracepoint/libtraceevent_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
    endif()

    foreach(case completion man_pages without_apt missing_libraries installed_copy)
        add_test(NAME Packaging.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/check ${case} ${PROJECT_BINARY_DIR})
        set_tests_properties(Packaging.${case} PROPERTIES LABELS packaging)
    endforeach()

    add_library(tracelane_fuzz_harness STATIC)
    tracelane_sources(tracelane_fuzz_harness ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/harness)
    target_link_libraries(tracelane_fuzz_harness PUBLIC tracelane_test_support)
    target_compile_options(tracelane_fuzz_harness PRIVATE $<$<CONFIG:Release>:-O0>)
    target_link_libraries(robustness_tests PRIVATE tracelane_fuzz_harness)
    add_dependencies(robustness_tests tracelane-cli)
    if(TRACELANE_FUZZERS)
        add_executable(tracelane-fuzz fuzz/main.cpp)
        target_link_libraries(tracelane-fuzz PRIVATE tracelane_fuzz_harness -fsanitize=fuzzer)
        # What the checks themselves do would only distract the fuzzer.
        target_compile_options(tracelane_fuzz_harness PRIVATE -fno-sanitize=fuzzer-no-link)
        target_compile_options(tracelane_test_support PRIVATE -fno-sanitize=fuzzer-no-link)
    endif()

    if(TRACELANE_WINDOW)
        find_package(Qt6 REQUIRED COMPONENTS Test)
        tracelane_tests(ui tracelane_ui Qt6::Test)
        add_dependencies(ui_tests tracelane tracelane-cli)
    endif()
endif()

if(TRACELANE_BENCHMARKS)
    add_subdirectory(bench)
endif()
