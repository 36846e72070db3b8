# Fails if a file under FOLDER includes a header of Qt or of ours that the pattern ALLOWED does not match.
file(GLOB_RECURSE sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include (<Q|\"(core|ui|app|tests)/)")
    list(FILTER includes EXCLUDE REGEX "^#include (${ALLOWED})")
    if(includes)
        message(FATAL_ERROR "${source}: this layer may include only ${ALLOWED}, but has ${includes}")
    endif()
endforeach()
