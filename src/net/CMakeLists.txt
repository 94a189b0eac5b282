find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)
myriad_layer(net USES myriad_import OpenSSL::SSL Threads::Threads)
target_link_libraries(myriad_net PRIVATE Boost::headers)
target_compile_definitions(myriad_net PRIVATE BOOST_ASIO_NO_DEPRECATED)
# Asio's fences are invisible to ThreadSanitizer, and g++ warns of it; its locks give the same ordering.
target_compile_options(myriad_net PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
myriad_compile_alone(web_server.cpp transport.cpp)
