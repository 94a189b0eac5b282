cmake_minimum_required(VERSION 3.25)
project(@NAME@ CXX)

@ENGINE@
myriad_add_game(@NAME@ SOURCES rules.cpp BALANCE balance.toml PAGE page TESTS test.cpp)
