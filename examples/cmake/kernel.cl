// OpenCL C that the host calls as a plain function.
void waves(global const float *x, global float *y, int count) {
  for (int i = 0; i < count; i++) {
    y[i] = exp(sin(x[i]));
  }
}
