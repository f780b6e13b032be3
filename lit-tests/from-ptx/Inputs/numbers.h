// Operands at the edges of their types, and between two neighbours of a narrower type.

__device__ u64 integers[] = {
    0, 1, 7, 0x80, 0xffff, 0x01000001, 0x7fffffff, 0x80000000, 0x123456789abcdef1, 0x7fffffffffffffff,
    0x8000000000000000, 0x8000008000000001, 0xfffffffffefffffd, 0xffffffffffffffff};

__device__ float floats[] = {
    0.0f, -0.0f, 1.0f, -2.5f, 0.1f, 1.0000001f, 3.5f, -0x1p-149f, 0x1.8p-127f, 0x1p-126f, 16777215.0f, -3e9f,
    0x1.fffffep127f, INFINITY, -INFINITY, NAN};

__device__ double doubles[] = {
    0.0, -0.0, 1.0, -2.5, 0.1, 0x1.000001p0, 0x1.0000010000001p0, -0x1p-1074, 0x1.8p-150, 0x1p-1022, 4294967295.5,
    -1e19, 0x1.fffffffffffffp1023, INFINITY, -INFINITY, NAN};
