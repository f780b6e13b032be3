// Translates a file of LLVM IR with the C library, and writes the SPIR-V to standard output.
//
//   cc embed.c $(pkg-config --cflags --libs llvm-spirv-rs) -o embed && ./embed saxpy.ll > saxpy.spv

#include <fcntl.h>
#include <llvm_spirv_rs.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

int main(int count, char **arguments) {
  struct stat status;
  int file = count == 2 ? open(arguments[1], O_RDONLY) : -1;
  void *bytes = fstat(file, &status) ? MAP_FAILED : mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  if (bytes == MAP_FAILED) {
    fprintf(stderr, "usage: embed FILE\n");
    return 2;
  }

  // Make a translator once, and use it for every kernel.
  const char *flags[] = {"--spirv-max-version=1.4", "--only-kernels", "--containment=none"};
  llvm_spirv_rs_translator *translator = llvm_spirv_rs_translator_new(LLVM_SPIRV_RS_TO_SPIRV, flags, 3);

  llvm_spirv_rs_input input = {bytes, status.st_size, arguments[1]};
  llvm_spirv_rs_result *result = llvm_spirv_rs_translate(translator, &input, 1);
  for (size_t index = 0; index < result->warning_count; index++)
    fprintf(stderr, "warning: %s\n", result->warnings[index]->message);
  if (result->error)
    fprintf(stderr, "%s: %s\n", result->error->input, result->error->message);
  int failed = result->error || fwrite(result->bytes, result->size, 1, stdout) != 1;

  llvm_spirv_rs_result_free(result);
  llvm_spirv_rs_translator_free(translator);
  return failed;
}
