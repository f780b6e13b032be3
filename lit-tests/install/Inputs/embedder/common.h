#include <llvm_spirv_rs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))
#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char KERNEL[] = "target triple = \"spir64\"\n"
                             "define spir_kernel void @answer(ptr addrspace(1) %out) {\n"
                             "  store i32 42, ptr addrspace(1) %out\n"
                             "  ret void\n"
                             "}\n";

static inline llvm_spirv_rs_input text(const char *text) { return (llvm_spirv_rs_input){text, strlen(text), NULL}; }

static inline llvm_spirv_rs_input output_of(const llvm_spirv_rs_result *result) {
  if (result->error)
    fprintf(stderr, "%s\n", result->error->message);
  CHECK(!result->error && (uintptr_t)result->bytes % 4 == 0 && result->bytes[result->size] == 0);
  return (llvm_spirv_rs_input){result->bytes, result->size, NULL};
}
