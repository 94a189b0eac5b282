myriad_layer(nav CORE USES myriad_terrain)
target_compile_options(myriad_nav PRIVATE $<$<NOT:$<BOOL:${MYRIAD_SANITIZED}>>:-O3>)
