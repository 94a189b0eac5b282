myriad_layer(protocol CORE USES myriad_ai)
myriad_compile_alone(json_frames.cpp)
