// A libNVVM that answers questions, and then does ON_COMPILE.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int nvvmIRVersion(int *major, int *minor) { return *major = MAJOR, *minor = 0, 0; }
int nvvmLLVMVersion(const char *architecture, int *version) { return *version = 7, architecture[8] == '1'; }
int nvvmCreateProgram(void) { return 0; }
int nvvmAddModuleToProgram(void) { return 0; }
int nvvmCompileProgram(void) {
  fputs("its last words\n", stderr);
  return ON_COMPILE, 0;
}
