cmake_minimum_required(VERSION 3.25)
project(@NAME@ CXX)

@ENGINE@
file(GLOB_RECURSE rules CONFIGURE_DEPENDS @FROM@/*.cpp)
list(FILTER rules EXCLUDE REGEX "/@FROM@/@FROM@.cpp$")
# BASE_PAGE @FROM@ lays page/ over the page that came with Myriad. VIEW @FROM@/view builds your copy of it, with npm.
myriad_add_game(@NAME@ SOURCES game.cpp @FROM@/@FROM@.cpp UNITY ${rules}
  BALANCE balance.toml PAGE page @BASE@ TESTS test.cpp)
