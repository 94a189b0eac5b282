cmake_minimum_required(VERSION 3.25)
project(herd CXX)

find_package(myriad REQUIRED)
myriad_add_game(herd SOURCES rules.cpp BALANCE balance.toml PAGE page TESTS test.cpp)
