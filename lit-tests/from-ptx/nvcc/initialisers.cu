// The cubin's data is compared too, as for all PTX that these tests run.
// RUN: env DRIVERS="intel lavapipe" %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: generic(
// CHECK-DAG: 0xFF00(
#include "both.h"

__device__ int zero;
__device__ int8_t bytes[5] = {-1, 2};
__device__ short rows[3][3] = {{1}, {-2, 3}, {4, 5, 6}};
__device__ float singles[] = {-0.0f, 0x1p-149f, 0.1f, INFINITY};
__device__ double lone = -1e-310;
__device__ bool flag = true;
__constant__ int3 triples[] = {{1, 2, 3}, {4, 5, 6}};
__constant__ u64 wide = 0x8000000000000001;
__device__ const char *texts[] = {"first", "a \"second\"\n"};

struct Node { char tag; Node *next; const short *row; double weight; };
__device__ Node last = {'b', nullptr, rows[2] + 1, 2.5};
__device__ Node first = {'a', &last, rows[1], -1};
__device__ const int *into_constant = &triples[1].y;
__constant__ const int8_t *past_the_end = bytes + 5;

#pragma pack(1)
struct Packed { char tag; const float *single; short tail; };
#pragma pack()
__device__ Packed packed[] = {{1, singles + 2, -2}, {3, singles + 1, 4}};

TEST {
  EACH(byte, bytes) SHOW(byte);
  for (auto &row : rows) EACH(cell, row) SHOW(cell);
  EACH(single, singles) SHOW(single);
  SHOW(lone), SHOW(flag), SHOW(wide), SHOW(triples[zero].z), SHOW(triples[zero + 1].x);
  EACH(text, texts) while (*text) SHOW(*text++);
  for (Node *node = &first; node; node = node->next) SHOW(node->tag), SHOW(*node->row), SHOW(node->weight);
  SHOW(*into_constant), SHOW(past_the_end[zero - 4]);
  EACH(one, packed) SHOW(one.tag), SHOW(*one.single), SHOW(one.tail);
}
