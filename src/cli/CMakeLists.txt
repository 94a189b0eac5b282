myriad_layer(cli USES myriad_import myriad_nav)
