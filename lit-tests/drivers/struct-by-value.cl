// A struct with padding passes by value to a kernel and to a function, which changes only its own copy.
// RUN: %clang-cl -cl-std=CL1.2 -O0 %s -o %t.O0.bc
// RUN: %clang-cl -cl-std=CL1.2 -O2 %s -o %t.O2.bc
// DEFINE: %{launch} = unpack --global 2 i8=-3,0/i16=400/f32=1.5/i64=5000000000/i32=7,8 'i64[6]'
// RUN: %drivers %t.O0.bc %{launch} | FileCheck %s --match-full-lines
// RUN: %drivers %t.O2.bc %{launch} | FileCheck %s --match-full-lines

typedef struct {
  char tag;
  short count;
  float scale;
  long big;
  int pair[2];
} Record;

__attribute__((noinline)) Record advanced(Record record, int index) {
  record.pair[index] += record.tag;
  record.big += (long)(record.count * record.scale);
  return record;
}

kernel void unpack(Record record, global long *out) {
  int me = get_global_id(0);
  Record next = advanced(record, me);
  out[3 * me] = next.big;
  out[3 * me + 1] = next.pair[me];
  out[3 * me + 2] = record.pair[me];
}

// CHECK: unpack.1: 5000000600 4 7 5000000600 5 8
