# Run while installing a game: adds the libraries that `program` loads, and compresses its page.
set(bundle $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
# The C library goes with the system's loader, so it stays the system's.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv)\\.so")
file(MAKE_DIRECTORY ${bundle}/lib)
foreach(library ${libraries})
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} library)
  file(COPY_FILE ${library} ${bundle}/lib/${name})
endforeach()
file(GLOB_RECURSE texts ${bundle}/page/*.js ${bundle}/page/*.css ${bundle}/page/*.wasm)
execute_process(COMMAND gzip -9 --keep --force --no-name ${texts} COMMAND_ERROR_IS_FATAL ANY)
