myriad_layer(cli USES myriad_import myriad_client myriad_server)
myriad_compile_alone(command.cpp)
