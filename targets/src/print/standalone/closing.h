#if defined(__clang__) && !defined(__NVCC__)
#pragma float_control(pop)
#endif
