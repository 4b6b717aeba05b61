# Links the static library and the installed table into one program.
cmake_minimum_required(VERSION 3.19)
project(embedded C)

foreach(version 99 0.1...0.2)
  find_package(perf-parse-event ${version} QUIET)
  if(perf-parse-event_FOUND)
    message(FATAL_ERROR "the package passes for version ${version}")
  endif()
endforeach()
find_package(perf-parse-event REQUIRED)
find_package(perf-parse-event 0.2 REQUIRED)

configure_file("${perf-parse-event_TABLE}" events.ppe COPYONLY)
add_executable(embedded embedded.c)
target_link_libraries(embedded PRIVATE perf-parse-event::static)
