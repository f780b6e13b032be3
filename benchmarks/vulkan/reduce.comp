#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

const uint BLOCK = 256;
layout(local_size_x = BLOCK) in;
layout(push_constant) uniform Arguments { Floats values; Floats sums; uint n; };
shared float partial[BLOCK];

void main() {
  uint thread = gl_LocalInvocationID.x, threads = gl_NumWorkGroups.x * BLOCK;
  float sum = 0;
  for (uint i = gl_GlobalInvocationID.x; i < n; i += threads) sum += values.at[i];
  partial[thread] = sum;
  for (uint step = BLOCK / 2; step > 0; step /= 2) {
    barrier();
    if (thread < step) partial[thread] += partial[thread + step];
  }
  if (thread == 0) sums.at[gl_WorkGroupID.x] = partial[0];
}
