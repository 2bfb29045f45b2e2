cmake_minimum_required(VERSION 3.18)
project(learn C)

find_package(lakatos 0.1 REQUIRED)
add_executable(learn learn.c)
target_link_libraries(learn PRIVATE lakatos::lakatos)
