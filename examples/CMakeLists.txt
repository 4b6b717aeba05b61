# Builds the examples with an installed library:
#
#   cmake -S examples -B /tmp/examples && cmake --build /tmp/examples
cmake_minimum_required(VERSION 3.13)
project(perf-parse-event-examples C)

find_package(perf-parse-event 0.3 REQUIRED)

foreach(example count-self explain-open profile)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE perf-parse-event::perf-parse-event)
endforeach()
