# Fails if a file under FOLDER includes Qt, or a folder of ours other than core/<ALLOWED>.
file(GLOB_RECURSE sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include (<Q|\"(core|ui|app|tests)/)")
    list(FILTER includes EXCLUDE REGEX "\"core/(${ALLOWED})/")
    if(includes)
        message(FATAL_ERROR "${source}: this layer may use only ${ALLOWED}, but has ${includes}")
    endif()
endforeach()
