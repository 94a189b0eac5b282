myriad_layer(schema CORE USES myriad_fixed myriad_portable_headers)
