// Compares the compiled kernel with the C library.

#include <stdio.h>

#include <oxclc_host.h>

enum { COUNT = 1000 };

void waves(const float *x, float *y, int count);

int main(void) {
  float x[COUNT], y[COUNT];
  for (int i = 0; i < COUNT; i++) {
    x[i] = oxclc_pown_f32(1.08F, i);
  }
  waves(x, y, COUNT);

  int same = 0;
  for (int i = 0; i < COUNT; i++) {
    same += y[i] == oxclc_exp_f32(oxclc_sin_f32(x[i]));
  }
  printf("%d of %d results have the same bits\n", same, COUNT);
  return same != COUNT;
}
