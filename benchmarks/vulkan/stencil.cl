// A step of diffusion over five points. The border is left alone.
__attribute__((reqd_work_group_size(16, 16, 1)))
kernel void stencil(global const float *before, global float *after, uint width, uint height) {
  uint x = get_global_id(0), y = get_global_id(1);
  if (x == 0 || y == 0 || x >= width - 1 || y >= height - 1) return;
  uint i = y * width + x;
  float around = before[i - 1] + before[i + 1] + before[i - width] + before[i + width];
  after[i] = 0.5f * before[i] + 0.125f * around;
}
