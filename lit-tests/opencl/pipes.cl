// RUN: %clang-cl -cl-std=CL2.0 -O1 %s -o %t.bc
// RUN: %forward %t.bc | FileCheck %s
// RUN: %roundtrip %t.bc | FileCheck %s --check-prefix=BACK

int relay(read_only pipe long in, write_only pipe long out, long *packet) {
  // CHECK: OpReadPipe {{.*}} %uint_8 %uint_8
  // BACK: call {{.*}} @__read_pipe_2(
  read_pipe(in, packet);
  // CHECK: OpGroupReserveWritePipePackets %{{[^ ]+}} %uint_2 %{{[^ ]+}} %uint_5 %uint_8 %uint_8
  // BACK: call {{.*}} @__work_group_reserve_write_pipe(
  reserve_id_t id = work_group_reserve_write_pipe(out, 5);
  // CHECK: OpReservedWritePipe
  // BACK: call {{.*}} @__write_pipe_4(
  write_pipe(out, id, 0, packet);
  // CHECK: OpGroupCommitWritePipe %uint_2
  // BACK: call {{.*}} @__work_group_commit_write_pipe(
  work_group_commit_write_pipe(out, id);
  // CHECK: OpGetNumPipePackets
  // BACK: call {{.*}} @__get_pipe_num_packets_wo(
  return get_pipe_num_packets(out);
}
