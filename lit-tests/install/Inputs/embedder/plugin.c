// Opens and closes the library, as a driver that is itself a plug-in is opened and closed: plugin LIBRARY

#include "common.h"

#include <dlfcn.h>
#include <pthread.h>

#define IN(library, name) ((__typeof__(&name))dlsym(library, #name))

static void *open_translate_close(void *path) {
  void *library = dlopen(path, RTLD_NOW);
  CHECK(library);
  llvm_spirv_rs_input input = text(KERNEL);
  llvm_spirv_rs_translator *translator = IN(library, llvm_spirv_rs_translator_new)(LLVM_SPIRV_RS_TO_SPIRV, NULL, 0);
  llvm_spirv_rs_result *result = IN(library, llvm_spirv_rs_translate)(translator, &input, 1);
  CHECK(*(const uint32_t *)output_of(result).bytes == 0x07230203);
  IN(library, llvm_spirv_rs_result_free)(result);
  IN(library, llvm_spirv_rs_translator_free)(translator);
  CHECK(!dlclose(library));
  return NULL;
}

int main(int count, char **arguments) {
  CHECK(count == 2);
  // Each thread ends after the library was closed, which is when its thread-local destructors run.
  for (int round = 0; round < 100; round++) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, open_translate_close, arguments[1]) && !pthread_join(thread, NULL));
  }
}
