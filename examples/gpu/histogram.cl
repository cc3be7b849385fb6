// Counts `count` bytes by value into `bins`: in local memory first, where atomics are cheap.

enum { BINS = 256 };

kernel void histogram(global const uchar *bytes, ulong count, global uint *bins) {
  local uint own[BINS];
  for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    own[bin] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    atomic_inc(&own[bytes[i]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    atomic_add(&bins[bin], own[bin]);
  }
  if (get_global_linear_id() == 0) {
    printf("%lu bytes, from %v4hhx on\n", count, vload4(0, bytes));
  }
}
