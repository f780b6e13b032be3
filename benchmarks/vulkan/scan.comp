#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

const uint BLOCK = 256;
layout(local_size_x = BLOCK) in;
layout(push_constant) uniform Arguments { Uints values; Uints sums; };
shared uint partial[BLOCK];

void main() {
  uint thread = gl_LocalInvocationID.x, i = gl_GlobalInvocationID.x, sum = values.at[i];
  for (uint step = 1; step < BLOCK; step *= 2) {
    partial[thread] = sum;
    barrier();
    if (thread >= step) sum += partial[thread - step];
    barrier();
  }
  sums.at[i] = sum;
}
