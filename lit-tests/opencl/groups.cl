// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc
// RUN: %drivers %t.bc share --global 4 --local 4 'i32[]=3,-1,4,2' 'i32[20]' 'i32[4]' | FileCheck %s

kernel void share(global int *in, global int *out, global int *copy) {
  size_t me = get_local_id(0);
  out[me] = work_group_scan_exclusive_add(in[me]);
  out[4 + me] = work_group_reduce_max(in[me]);
  out[8 + me] = work_group_reduce_max((uint)in[me]);
  out[12 + me] = work_group_broadcast(in[me], 3, 0);
  out[16 + me] = 2 * !!work_group_any(in[me] & 4) + !!work_group_all(in[me] & 2);

  local int staged[4];
  event_t event = async_work_group_copy(staged, in, 4, 0);
  wait_group_events(1, &event);
  event = async_work_group_strided_copy(copy, staged, 2, 2, 0);
  wait_group_events(1, &event);
}

// CHECK: share.1: 0 3 2 6 4 4 4 4 -1 -1 -1 -1 2 2 2 2 2 2 2 2
// CHECK: share.2: 3 0 -1 0
