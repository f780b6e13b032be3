// saxpy.ll is this file after: clang --target=spir64 -O2 -fno-ident -fno-discard-value-names -emit-llvm -S saxpy.cl
kernel void saxpy(float a, global const float *x, global float *y) {
  size_t i = get_global_id(0);
  y[i] = a * x[i] + y[i];
}
