myriad_layer(cli USES myriad_import myriad_client myriad_cluster)
myriad_compile_alone(command.cpp)
