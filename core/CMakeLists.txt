tracelane_layer(base LIBRARIES TBB::tbb)
target_link_libraries(tracelane_base PUBLIC fmt::fmt Threads::Threads)
target_include_directories(tracelane_base SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})

tracelane_layer(io USES base LIBRARIES ZLIB::ZLIB PkgConfig::zstd PkgConfig::archive)

tracelane_layer(tracepoint USES io)
tracelane_layer(trace USES tracepoint)
target_include_directories(tracelane_trace SYSTEM PUBLIC ${CEREAL_INCLUDE_DIR})

tracelane_layer(readers USES trace LIBRARIES nlohmann_json::nlohmann_json)
target_include_directories(tracelane_readers SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
tracelane_sources_id(program_id base io tracepoint trace readers view query analysis document
    ${PROJECT_SOURCE_DIR}/resources/rules)
tracelane_embed(tracelane_readers ${CMAKE_CURRENT_SOURCE_DIR}/readers/common/wordings.txt
    ${CMAKE_CURRENT_SOURCE_DIR}/readers/perfetto/ftrace_fields.txt)

tracelane_layer(view USES trace)
tracelane_layer(query USES view LIBRARIES PkgConfig::re2)
tracelane_layer(analysis USES query LIBRARIES tomlplusplus::tomlplusplus)
file(GLOB built_in_rules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/rules/*.toml)
tracelane_embed(tracelane_analysis ${built_in_rules})
tracelane_embed(tracelane_analysis ${CMAKE_CURRENT_SOURCE_DIR}/analysis/sched/kernel_functions.txt
    ${CMAKE_CURRENT_SOURCE_DIR}/analysis/syscalls/syscall_numbers.txt)
tracelane_layer(export USES query LIBRARIES nlohmann_json::nlohmann_json)
tracelane_layer(document USES readers analysis export LIBRARIES nlohmann_json::nlohmann_json)
target_compile_definitions(tracelane_document PUBLIC TRACELANE_VERSION="${PROJECT_VERSION}")
tracelane_embed(tracelane_document ${PROJECT_SOURCE_DIR}/resources/report.css)
tracelane_layer(sql USES document LIBRARIES nlohmann_json::nlohmann_json SQLite::SQLite3)
target_include_directories(tracelane_sql SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})

tracelane_layer(record USES readers query)
target_compile_definitions(tracelane_record PRIVATE TRACELANE_VERSION="${PROJECT_VERSION}")
tracelane_embed(tracelane_record ${PROJECT_SOURCE_DIR}/resources/record/control.sh
    ${PROJECT_SOURCE_DIR}/resources/record/read-cpu.sh)
