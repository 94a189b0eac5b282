myriad_layer(cli USES myriad_import myriad_client myriad_server)
