// Adds `count` floats to `*total`: each work-group sums its share, and one work-item adds that.

kernel void reduction(global const float *values, ulong count, global atomic_float *total) {
  float sum = 0.0f;
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    sum += values[i];
  }
  sum = work_group_reduce_add(sum);
  if (get_local_id(0) == 0) {
    atomic_fetch_add_explicit(total, sum, memory_order_relaxed, memory_scope_device);
  }
}
