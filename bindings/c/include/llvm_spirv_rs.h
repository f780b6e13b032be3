// Translates LLVM IR to SPIR-V and back, and either to PTX. The manual is docs/embedding.md.
//
// This file is generated from bindings/c/src by scripts/c-header.

#ifndef LLVM_SPIRV_RS_H
#define LLVM_SPIRV_RS_H

#include <stddef.h>
#include <stdint.h>

// The number in the library's soname. It changes only if a program that was built earlier could stop working.
#define LLVM_SPIRV_RS_ABI_VERSION 1

// The input is not well-formed LLVM IR, SPIR-V or PTX.
#define LLVM_SPIRV_RS_INVALID_INPUT 1

// A flag or an argument is malformed, or contradicts another or the input.
#define LLVM_SPIRV_RS_INVALID_OPTION 2

// The input is well formed, but the other side cannot express it.
#define LLVM_SPIRV_RS_UNSUPPORTED 3

// The input needs a SPIR-V extension that is not enabled.
#define LLVM_SPIRV_RS_NEEDS_EXTENSION 4

// The input needs a later SPIR-V version than is allowed.
#define LLVM_SPIRV_RS_NEEDS_VERSION 5

// The input is past a limit of size or nesting, or memory or time ran out.
#define LLVM_SPIRV_RS_LIMIT 6

// A part of the CUDA toolkit or the helper is missing, or has failed.
#define LLVM_SPIRV_RS_TOOLKIT 7

// A fault in the translator itself.
#define LLVM_SPIRV_RS_INTERNAL 8

// LLVM IR or PTX to SPIR-V, with the flags of `llvm-spirv-rs`.
#define LLVM_SPIRV_RS_TO_SPIRV 1

// SPIR-V to LLVM IR, with the flags of `llvm-spirv-rs -r`.
#define LLVM_SPIRV_RS_TO_LLVM 2

// LLVM IR or SPIR-V to PTX or a cubin, with the flags of `llvm-ptx-rs`. Its default is `--containment=helper`.
#define LLVM_SPIRV_RS_TO_PTX 3

// SPIR-V to the JSON that `llvm-spirv-rs --report` writes, with the flags of `llvm-spirv-rs -r`.
#define LLVM_SPIRV_RS_TO_REPORT 4

// Flags that have been parsed. It never changes.
typedef struct llvm_spirv_rs_translator llvm_spirv_rs_translator;

// An error or a warning. Its strings are UTF-8. Later releases may add members at the end, and kinds.
typedef struct llvm_spirv_rs_diagnostic {
  // One of the constants from `LLVM_SPIRV_RS_INVALID_INPUT` to `LLVM_SPIRV_RS_INTERNAL`.
  uint32_t kind;
  // The cause, the place and the help, in lines for a user.
  const char *message;
  // The cause alone.
  const char *cause;
  // The way out, or NULL.
  const char *help;
  // The name of the further input at fault, or else that of the first, or NULL.
  const char *input;
  // The name of the enclosing function, or NULL.
  const char *function;
  // The instruction or global at fault, or NULL.
  const char *instruction;
  // Where that came from, as "file:line:column", or NULL without debug info.
  const char *source;
  // The one-based line of a text input, or -1.
  int64_t line;
  // The zero-based word of a SPIR-V binary, or -1.
  int64_t word;
} llvm_spirv_rs_diagnostic;

// What a translation gave. Only the library makes one, and later releases may add members at the end.
typedef struct llvm_spirv_rs_result {
  // NULL if it succeeded.
  const struct llvm_spirv_rs_diagnostic *error;
  // The output, or NULL after an error. It is aligned for `uint32_t`, and is followed by a NUL.
  const uint8_t *bytes;
  // Without that NUL.
  size_t size;
  // Such as of a function that no input defines.
  const struct llvm_spirv_rs_diagnostic *const *warnings;
  size_t warning_count;
} llvm_spirv_rs_result;

// A module, in any form that the commands read.
typedef struct llvm_spirv_rs_input {
  // They need no alignment, and text needs no final NUL.
  const void *bytes;
  size_t size;
  // What diagnostics call it, or NULL.
  const char *name;
} llvm_spirv_rs_input;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `LLVM_SPIRV_RS_ABI_VERSION` that the library was built with, for a program that opens it by a path.
uint32_t llvm_spirv_rs_abi_version(void);

// The release, such as "0.1.0".
const char *llvm_spirv_rs_version(void);

// The major version of the LLVM that is built in. IR is written for it, and read from it and from earlier ones.
uint32_t llvm_spirv_rs_llvm_version(void);

// Parses flags once, for any number of translations. `direction` is one of the `LLVM_SPIRV_RS_TO_` constants.
//
// The flags are the words of a command line, without the command's name and without files. This never returns NULL:
// if the flags are wrong, each translation gives that error.
//
// # Safety
//
// `flags` has `flag_count` strings. They are not kept.
struct llvm_spirv_rs_translator *llvm_spirv_rs_translator_new(uint32_t direction,
                                                              const char *const *flags,
                                                              size_t flag_count);

// Frees a translator. Its results stay valid.
//
// # Safety
//
// `translator` is NULL, or is in use by no thread.
void llvm_spirv_rs_translator_free(struct llvm_spirv_rs_translator *translator);

// Translates the first input, after linking any others with it. Threads may share a translator.
//
// This never returns NULL. Free the result, whether or not it is an error.
//
// # Safety
//
// `inputs` has `input_count` items, whose bytes do not change during the call. They are not kept.
struct llvm_spirv_rs_result *llvm_spirv_rs_translate(const struct llvm_spirv_rs_translator *translator,
                                                     const struct llvm_spirv_rs_input *inputs,
                                                     size_t input_count);

// Frees a result, with its bytes and its diagnostics.
//
// # Safety
//
// `result` is NULL, or has not been freed.
void llvm_spirv_rs_result_free(struct llvm_spirv_rs_result *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LLVM_SPIRV_RS_H */
