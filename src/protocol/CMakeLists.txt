myriad_layer(protocol CORE USES myriad_sim)
myriad_compile_alone(json_frames.cpp)
