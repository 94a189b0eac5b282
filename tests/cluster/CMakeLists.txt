myriad_tests(cluster myriad_cluster myriad_client myriad_frontier myriad_drift)
target_sources(cluster_tests PRIVATE ../store/couriers.cpp)
