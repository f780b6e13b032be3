// The last warp of each block is short.
// RUN: %clang-cl -cl-std=CL2.0 %s -o %t.bc
// RUN: %cuda-vs-opencl %t.bc blocks --global 160 --local 80 'i64[1120]' + warps --global 64 --local 64 'i64[1600]' \
// RUN:   + short_warp --global 40 --local 40 'i32[40]' | FileCheck %s
// CHECK: blocks.0: 3160 0 9223372036854775807 79 5 1 0
// CHECK: short_warp.0: {{(32496 ){32}(8284 ?){8}$}}

#define WARPS __attribute__((intel_reqd_sub_group_size(32)))

kernel void blocks(global long *out) {
  long own = get_global_id(0);
  out += own * 7;
  *out++ = work_group_reduce_add(own);
  *out++ = work_group_scan_inclusive_add((int)own);
  *out++ = work_group_scan_exclusive_min(-own);
  *out++ = work_group_reduce_max((float)own);
  *out++ = work_group_broadcast(own, 5);
  *out++ = work_group_any(own == 70) != 0;
  *out++ = work_group_all(own != 70) != 0;
}

WARPS kernel void warps(global long *out) {
  uint lane = get_sub_group_local_id();
  long own = get_global_id(0) * 0x100000003;
  uint4 thirds = sub_group_ballot(lane % 3 == 1);
  out += get_global_id(0) * 25;
  *out++ = get_sub_group_id() * 100 + get_num_sub_groups();
  *out++ = sub_group_reduce_add(own);
  *out++ = sub_group_scan_exclusive_add(own);
  *out++ = sub_group_scan_inclusive_max((int)(lane * 7 % 32) - 9);
  *out++ = sub_group_broadcast(own, 3);
  *out++ = sub_group_broadcast_first(own);
  *out++ = sub_group_shuffle((char)lane, 31 - lane);
  *out++ = sub_group_shuffle_xor((double)own, 5);
  *out++ = sub_group_shuffle_up(own, 2) * (lane >= 2);
  *out++ = sub_group_shuffle_down(own, 2) * (lane < 30);
  *out++ = thirds.x;
  *out++ = sub_group_inverse_ballot(thirds) != 0;
  *out++ = sub_group_ballot_bit_extract(thirds, 4) != 0;
  *out++ = sub_group_ballot_bit_count(thirds);
  *out++ = sub_group_ballot_exclusive_scan(thirds);
  *out++ = sub_group_ballot_find_lsb(thirds) * 100 + sub_group_ballot_find_msb(thirds);
  *out++ = get_sub_group_gt_mask().x;
  *out++ = sub_group_elect() != 0;
  *out++ = sub_group_non_uniform_all_equal(get_sub_group_id()) != 0;
  *out++ = sub_group_non_uniform_any(lane == 9) != 0;
  *out++ = sub_group_non_uniform_all(lane != 9) != 0;
  *out++ = sub_group_non_uniform_reduce_xor(own);
  *out++ = sub_group_non_uniform_scan_exclusive_mul(lane % 3 + 1);
  *out++ = sub_group_clustered_reduce_add(own, 4);
  *out++ = sub_group_all(own >= 0) != 0;
}

WARPS kernel void short_warp(global int *out) {
  int own = get_global_id(0);
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  out[own] = get_sub_group_size() * 1000 + sub_group_reduce_add(own);
}
