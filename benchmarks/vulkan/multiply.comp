#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

const uint TILE = 16;
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(push_constant) uniform Arguments { Floats a; Floats b; Floats product; uint n; };
shared float tile_a[TILE][TILE], tile_b[TILE][TILE];

void main() {
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
  uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
  float sum = 0;
  for (uint start = 0; start < n; start += TILE) {
    tile_a[y][x] = a.at[row * n + start + x];
    tile_b[y][x] = b.at[(start + y) * n + column];
    barrier();
    for (uint k = 0; k < TILE; k++) sum += tile_a[y][k] * tile_b[k][x];
    barrier();
  }
  product.at[row * n + column] = sum;
}
