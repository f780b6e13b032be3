// The kernels of kernels.c, in GLSL. A macro of the kernel's name chooses one.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_KHR_shader_subgroup_shuffle : require

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Floats { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Uints { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 1) buffer Bytes { uint8_t at[]; };

const uint BLOCK = 256, TILE = 16, PATCH = 4, WIDE = TILE * PATCH;

#if defined(KERNEL_saxpy)
layout(local_size_x = BLOCK) in;
layout(push_constant) uniform Arguments { Floats x; Floats y; uint n; float a; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < n) y.at[i] += a * x.at[i];
}

#elif defined(KERNEL_sum)
layout(local_size_x = BLOCK) in;
layout(push_constant) uniform Arguments { Uints values; Uints sums; uint n; };
shared uint partial[BLOCK];

void main() {
  uint t = gl_LocalInvocationID.x, i = gl_GlobalInvocationID.x;
  partial[t] = i < n ? values.at[i] : 0;
  barrier();
  for (uint stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier();
  }
  if (t == 0) sums.at[gl_WorkGroupID.x] = partial[0];
}

#elif defined(KERNEL_multiply)
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(push_constant) uniform Arguments { Floats a; Floats b; Floats product; uint n; };
shared float a_tile[TILE][TILE], b_tile[TILE][TILE];

void main() {
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
  uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
  float sum = 0;
  for (uint start = 0; start < n; start += TILE) {
    a_tile[y][x] = row < n && start + x < n ? a.at[row * n + start + x] : 0;
    b_tile[y][x] = start + y < n && column < n ? b.at[(start + y) * n + column] : 0;
    barrier();
    for (uint k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
    barrier();
  }
  if (row < n && column < n) product.at[row * n + column] = sum;
}

#elif defined(KERNEL_multiply_patches)
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(push_constant) uniform Arguments { Floats a; Floats b; Floats product; uint n; };
shared float a_tile[TILE][WIDE], b_tile[TILE][WIDE];

void main() {
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
  uint left = gl_WorkGroupID.x * WIDE, top = gl_WorkGroupID.y * WIDE;
  vec4 sums[PATCH] = {vec4(0), vec4(0), vec4(0), vec4(0)};
  for (uint start = 0; start < n; start += TILE) {
    for (uint i = 0; i < PATCH; i++) {
      uint row = y + i * TILE, column = x + i * TILE;
      a_tile[x][row] = top + row < n && start + x < n ? a.at[(top + row) * n + start + x] : 0;
      b_tile[y][column] = start + y < n && left + column < n ? b.at[(start + y) * n + left + column] : 0;
    }
    barrier();
    for (uint k = 0; k < TILE; k++)
      for (uint i = 0; i < PATCH; i++)
        for (uint j = 0; j < PATCH; j++) sums[i][j] += a_tile[k][y * PATCH + i] * b_tile[k][x * PATCH + j];
    barrier();
  }
  for (uint i = 0; i < PATCH; i++)
    for (uint j = 0; j < PATCH; j++) {
      uint row = top + y * PATCH + i, column = left + x * PATCH + j;
      if (row < n && column < n) product.at[row * n + column] = sums[i][j];
    }
}

#elif defined(KERNEL_stencil)
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(push_constant) uniform Arguments { Floats before; Floats after; uint width; uint height; };

void main() {
  uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y, i = y * width + x;
  if (x == 0 || y == 0 || x + 1 >= width || y + 1 >= height) return;
  float around = before.at[i - 1] + before.at[i + 1] + before.at[i - width] + before.at[i + width];
  after.at[i] = 0.5 * before.at[i] + 0.125 * around;
}

#elif defined(KERNEL_count)
layout(local_size_x = BLOCK) in;
layout(push_constant) uniform Arguments { Bytes bytes; Uints counts; uint n; };
shared uint own[BLOCK];

void main() {
  uint t = gl_LocalInvocationID.x;
  own[t] = 0;
  barrier();
  for (uint i = gl_GlobalInvocationID.x; i < n; i += gl_NumWorkGroups.x * BLOCK) atomicAdd(own[uint(bytes.at[i])], 1);
  barrier();
  atomicAdd(counts.at[t], own[t]);
}

#elif defined(KERNEL_dot)
layout(local_size_x = BLOCK) in;
layout(push_constant) uniform Arguments { Floats x; Floats y; Floats total; uint n; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float sum = i < n ? x.at[i] * y.at[i] : 0;
  for (uint mask = 16; mask > 0; mask /= 2) sum += subgroupShuffleXor(sum, mask);
  if (gl_LocalInvocationID.x % 32 == 0) atomicAdd(total.at[0], sum);
}
#endif
