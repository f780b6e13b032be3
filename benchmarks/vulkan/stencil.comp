#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(push_constant) uniform Arguments { Floats before; Floats after; uint width; uint height; };

void main() {
  uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y;
  if (x == 0 || y == 0 || x >= width - 1 || y >= height - 1) return;
  uint i = y * width + x;
  float around = before.at[i - 1] + before.at[i + 1] + before.at[i - width] + before.at[i + width];
  after.at[i] = 0.5 * before.at[i] + 0.125 * around;
}
