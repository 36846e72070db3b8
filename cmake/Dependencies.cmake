# Everything is looked for before anything is refused, so that one message names all that is missing.
set(missing_dependencies "")

# tracelane_require(VARIABLE NAME DEBIAN-PACKAGE): notes NAME as missing unless VARIABLE is true.
macro(tracelane_require found name package)
    if(NOT ${found})
        string(APPEND missing_dependencies "  ${name} (${package})\n")
    endif()
endmacro()

find_package(Threads REQUIRED)
find_package(ZLIB QUIET)
tracelane_require(ZLIB_FOUND zlib zlib1g-dev)
find_package(TBB QUIET)
tracelane_require(TBB_FOUND oneTBB libtbb-dev)
find_package(SQLite3 3.38 QUIET)
tracelane_require(SQLite3_FOUND "SQLite 3.38 or later" libsqlite3-dev)
find_package(fmt QUIET)
tracelane_require(fmt_FOUND fmt libfmt-dev)
find_package(CLI11 QUIET)
tracelane_require(CLI11_FOUND CLI11 libcli11-dev)
find_package(nlohmann_json QUIET)
tracelane_require(nlohmann_json_FOUND nlohmann-json nlohmann-json3-dev)
find_package(tomlplusplus QUIET)
tracelane_require(tomlplusplus_FOUND toml++ libtomlplusplus-dev)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp)
tracelane_require(UTFCPP_INCLUDE_DIR utfcpp libutfcpp-dev)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp)
tracelane_require(PROTOZERO_INCLUDE_DIR protozero libprotozero-dev)

find_package(PkgConfig QUIET)
tracelane_require(PKG_CONFIG_FOUND pkg-config pkgconf)
pkg_check_modules(zstd QUIET IMPORTED_TARGET libzstd)
tracelane_require(zstd_FOUND zstd libzstd-dev)
pkg_check_modules(archive QUIET IMPORTED_TARGET libarchive)
tracelane_require(archive_FOUND libarchive libarchive-dev)
pkg_check_modules(re2 QUIET IMPORTED_TARGET re2)
tracelane_require(re2_FOUND RE2 libre2-dev)

if(TRACELANE_WINDOW)
    find_package(Qt6 6.4 QUIET COMPONENTS Widgets OPTIONAL_COMPONENTS Charts Svg)
    tracelane_require(Qt6Widgets_FOUND "Qt 6.4 or later" qt6-base-dev)
    tracelane_require(Qt6Charts_FOUND "Qt Charts" qt6-charts-dev)
    tracelane_require(Qt6Svg_FOUND "Qt SVG" qt6-svg-dev)
endif()
if(TRACELANE_TESTS OR TRACELANE_BENCHMARKS)
    find_package(GTest QUIET)
    tracelane_require(GTest_FOUND GoogleTest "libgtest-dev, libgmock-dev")
endif()

if(missing_dependencies)
    message(FATAL_ERROR "These were not found. Debian's package for each is in brackets.\n${missing_dependencies}"
        "On Debian and Ubuntu, ./dev build installs what the programs need. For other systems, see docs/install.md. "
        "With -DTRACELANE_WINDOW=OFF, Qt is not needed.")
endif()

# RE2's own -std flag would override the project's.
set_target_properties(PkgConfig::re2 PROPERTIES INTERFACE_COMPILE_OPTIONS "")
