// A name gives the scope and the kind of scan, and `int` truths become Booleans.
// RUN: %clang-cl -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h -O1 %s -o %t.bc
// RUN: %forward %t.bc | FileCheck %s
// RUN: %roundtrip %t.bc | FileCheck %s --check-prefix=BACK

void vote(global uint *u, global float *f) {
  // CHECK: OpGroupUMin %uint %uint_3 InclusiveScan
  // BACK: call {{.*}} @_Z28sub_group_scan_inclusive_minj(
  u[0] = sub_group_scan_inclusive_min(u[0]);
  // CHECK: OpGroupNonUniformFMul %float %uint_3 ClusteredReduce %{{[^ ]+}} %uint_4
  // BACK: call {{.*}} @_Z30sub_group_clustered_reduce_mulfj(float {{.*}}, i32 4)
  f[0] = sub_group_clustered_reduce_mul(f[0], 4);
  // CHECK: OpGroupNonUniformLogicalXor %bool %uint_3 Reduce
  // BACK: call {{.*}} @_Z40sub_group_non_uniform_reduce_logical_xori(
  u[1] = sub_group_non_uniform_reduce_logical_xor(u[1]);
  // CHECK: [[BALLOT:%[^ ]+]] = OpGroupNonUniformBallot %v4uint %uint_3
  // CHECK: OpGroupNonUniformBallotBitCount %uint %uint_3 ExclusiveScan [[BALLOT]]
  // BACK: call {{.*}} @_Z31sub_group_ballot_exclusive_scanDv4_j(
  u[2] = sub_group_ballot_exclusive_scan(sub_group_ballot(u[2]));
  // CHECK: OpControlBarrier %uint_3 %uint_3 %uint_272
  // BACK: call {{.*}} @_Z17sub_group_barrierj(i32 1)
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}
