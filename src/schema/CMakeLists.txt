myriad_layer(schema CORE USES myriad_fixed myriad_portable_headers)
myriad_compile_alone(json.cpp stored_types.cpp)
