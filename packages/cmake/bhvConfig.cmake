# find_package(bhv) gives:
#
#   bhv::static, bhv::shared    the C library, with bhv.h. A MinGW build has no bhv::static for Visual C++
#   bhv::bhvc                   the compiler. To cross-compile, set BHV_COMPILER to one that runs on the build machine
#   bhv_add_program(NAME PATH)  a target to link to, which keeps the program's header and bundle up to date

if(CMAKE_VERSION VERSION_LESS 3.18)
    set(bhv_FOUND FALSE)
    set(bhv_NOT_FOUND_MESSAGE "bhv needs CMake 3.18 or later")
    return()
endif()
if(TARGET bhv::shared)
    return()
endif()

function(_bhv_import prefix)
    add_library(bhv::shared SHARED IMPORTED)
    set_target_properties(bhv::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
    set(static "${prefix}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}bhv${CMAKE_STATIC_LIBRARY_SUFFIX}")
    if(WIN32)
        set(shared "${prefix}/lib/bhv.dll")
        set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp ole32 shell32)
        # Visual C++ reads MinGW's import libraries too.
        if(MINGW OR NOT EXISTS "${prefix}/lib/bhv.dll.lib")
            set_target_properties(bhv::shared PROPERTIES IMPORTED_IMPLIB "${prefix}/lib/libbhv.dll.a")
        else()
            set_target_properties(bhv::shared PROPERTIES IMPORTED_IMPLIB "${prefix}/lib/bhv.dll.lib")
        endif()
    else()
        set(shared "${prefix}/lib/libbhv${CMAKE_SHARED_LIBRARY_SUFFIX}")
        set(system_libraries m ${CMAKE_DL_LIBS})
        if(NOT ANDROID)
            list(APPEND system_libraries pthread)
        endif()
        if(APPLE)
            set_target_properties(bhv::shared PROPERTIES IMPORTED_SONAME "@rpath/libbhv.dylib")
        else()
            set_target_properties(bhv::shared PROPERTIES IMPORTED_SONAME libbhv.so)
        endif()
    endif()
    set_target_properties(bhv::shared PROPERTIES IMPORTED_LOCATION "${shared}")
    if(EXISTS "${static}")
        add_library(bhv::static STATIC IMPORTED)
        set_target_properties(bhv::static PROPERTIES
            IMPORTED_LOCATION "${static}"
            INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include"
            INTERFACE_LINK_LIBRARIES "${system_libraries}")
    endif()

    find_program(BHV_COMPILER bhvc HINTS "${prefix}/bin" NO_CMAKE_FIND_ROOT_PATH DOC "The compiler of bhv")
    if(BHV_COMPILER)
        add_executable(bhv::bhvc IMPORTED)
        set_target_properties(bhv::bhvc PROPERTIES IMPORTED_LOCATION "${BHV_COMPILER}")
    endif()
endfunction()

get_filename_component(_bhv_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
_bhv_import("${_bhv_prefix}")
unset(_bhv_prefix)

# PATH is a .bhv file or a project folder. The header and the bundle take their name from it, as with `bhvc emit`, and
# NAME_BUNDLE is set to the bundle's path. Files outside a project's folder, such as its libraries, go after DEPENDS.
function(bhv_add_program name path)
    cmake_parse_arguments(PARSE_ARGV 2 given "" "" DEPENDS)
    get_filename_component(path "${path}" REALPATH)
    if(given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "bhv_add_program takes one file or folder, and was also given ${given_UNPARSED_ARGUMENTS}")
    elseif(NOT TARGET bhv::bhvc)
        message(FATAL_ERROR "bhvc was not found: set BHV_COMPILER to its path")
    elseif(IS_DIRECTORY "${path}")
        get_filename_component(stem "${path}" NAME)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${path}/*.bhv" "${path}/*.po" "${path}/bhv.toml" "${path}/trained.txt")
    elseif(EXISTS "${path}")
        get_filename_component(stem "${path}" NAME_WLE)
        set(sources "${path}")
    else()
        message(FATAL_ERROR "bhv_add_program: there is no ${path}")
    endif()

    set(out "${CMAKE_CURRENT_BINARY_DIR}/bhv/${name}")
    set(header "${out}/${stem}.h")
    string(TOLOWER "${stem}" lower_stem)
    if(lower_stem STREQUAL "bhv")
        set(header "${out}/game.h")
    endif()
    # It changes only with the list, so that removing a source builds the program again.
    file(GENERATE OUTPUT "${out}.sources" CONTENT "${sources}")
    add_custom_command(
        OUTPUT "${out}.stamp"
        BYPRODUCTS "${header}" "${out}/${stem}.bhvb"
        COMMAND bhv::bhvc emit "${path}" --target bundle --out "${out}"
        COMMAND bhv::bhvc emit "${path}" --target c --out "${out}"
        COMMAND "${CMAKE_COMMAND}" -E touch "${out}.stamp"
        DEPENDS ${sources} ${given_DEPENDS} "${out}.sources" "${BHV_COMPILER}"
        COMMENT "Compiling the behaviours in ${path}"
        VERBATIM)
    add_custom_target(${name}_emit DEPENDS "${out}.stamp")
    add_library(${name} INTERFACE)
    add_dependencies(${name} ${name}_emit)
    target_include_directories(${name} INTERFACE "${out}")
    set(${name}_BUNDLE "${out}/${stem}.bhvb" PARENT_SCOPE)
endfunction()
