// Replaces each row of `length` numbers by its running sums. A work-group takes a row.

kernel void scan(global int *rows, ulong length) {
  global int *row = rows + (get_group_id(0) * length);
  int carried = 0;
  for (size_t start = 0; start < length; start += get_local_size(0)) {
    size_t i = start + get_local_id(0);
    int sum = carried + work_group_scan_inclusive_add(i < length ? row[i] : 0);
    if (i < length) {
      row[i] = sum;
    }
    carried = work_group_broadcast(sum, get_local_size(0) - 1);
  }
}
