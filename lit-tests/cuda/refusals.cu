// An error names CUDA's feature, and the user's line, not that of a header.
// DEFINE: %{case} = GRID
// DEFINE: %{refusal} = %clang-cuda %s -O2 -gline-tables-only -D%{case} -o - | not llvm-spirv-rs -o %t.spv 2>&1 | FileCheck %s --check-prefix=%{case}
// RUN: %{refusal}
// REDEFINE: %{case} = TEXTURE
// RUN: %{refusal}
// REDEFINE: %{case} = CLUSTER
// RUN: %{refusal}
// REDEFINE: %{case} = BULK
// RUN: %{refusal}
// REDEFINE: %{case} = BRACE
// RUN: %{refusal}
#ifdef GRID
#include <cooperative_groups.h>
#endif

extern "C" __global__ void k(float *p, cudaTextureObject_t texture) {
#if defined(GRID)
  // GRID: it is for barriers for a whole grid
  // GRID: refusals.cu:[[#@LINE+1]]
  cooperative_groups::this_grid().sync();
#elif defined(TEXTURE)
  // TEXTURE: it is for textures and surfaces
  // TEXTURE-NEXT: in function: k
  // TEXTURE: refusals.cu:[[#@LINE+2]]
  // TEXTURE-NEXT: help: pass a pointer to the data
  *p = tex2D<float>(texture, 1, 2);
#elif defined(CLUSTER)
  // CLUSTER: %cluster_ctarank has no counterpart outside CUDA: it is for thread block clusters
  asm volatile("mov.u32 %0, %%cluster_ctarank;" : "=r"(*(unsigned *)p));
#elif defined(BULK)
  // BULK: `cp.async.bulk.commit_group` has no counterpart outside CUDA: it is for the tensor memory accelerator (TMA)
  asm volatile("cp.async.bulk.commit_group;");
#else
  // BRACE: help: each asm statement must hold whole instructions, and close its own braces
  asm volatile("{");
#endif
}
