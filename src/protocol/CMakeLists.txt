myriad_layer(protocol CORE USES myriad_ai)
myriad_compile_alone(session/json_frames.cpp)
