// What the header promises of flags, inputs, errors and warnings.

#include "common.h"

#define FLAGS(...) (const char *[]){__VA_ARGS__, NULL}

static llvm_spirv_rs_result *run(uint32_t direction, const char **flags, const llvm_spirv_rs_input *inputs, size_t count) {
  size_t flag_count = 0;
  while (flags && flags[flag_count])
    flag_count++;
  llvm_spirv_rs_translator *translator = llvm_spirv_rs_translator_new(direction, flags, flag_count);
  llvm_spirv_rs_result *result = llvm_spirv_rs_translate(translator, inputs, count);
  llvm_spirv_rs_translator_free(translator);
  return result;
}

static void expect_text(llvm_spirv_rs_result *result, const char *part) {
  CHECK(strstr(output_of(result).bytes, part));
  llvm_spirv_rs_result_free(result);
}

static void expect_error(llvm_spirv_rs_result *result, uint32_t kind, const char *part) {
  CHECK(result->error && !result->bytes && !result->size);
  printf("%s\n", result->error->message);
  CHECK(result->error->kind == kind && strstr(result->error->cause, part));
  llvm_spirv_rs_result_free(result);
}

static void check_directions(const char *how) {
  llvm_spirv_rs_input kernel = text(KERNEL);
  llvm_spirv_rs_result *result = run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS(how), &kernel, 1);
  llvm_spirv_rs_input spirv = output_of(result);
  expect_text(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS(how, "-S", "-target", "vulkan"), &spirv, 1), "OpEntryPoint GLCompute");
  expect_text(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS(how, "--to-text"), &spirv, 1), "EntryPoint 6");
  expect_text(run(LLVM_SPIRV_RS_TO_LLVM, FLAGS(how, "-S", "--no-verify"), &spirv, 1), "store i32 42");
  expect_text(run(LLVM_SPIRV_RS_TO_REPORT, FLAGS(how), &spirv, 1), "\"name\": \"answer\"");
  expect_text(run(LLVM_SPIRV_RS_TO_PTX, FLAGS(how, "--arch=sm_80", "--backend=libnvvm"), &spirv, 1), ".entry answer");
  expect_text(run(LLVM_SPIRV_RS_TO_PTX, FLAGS(how, "--arch=sm_80", "--emit=cubin"), &kernel, 1), "ELF");
  llvm_spirv_rs_result_free(result);
}

static void check_diagnostics(const char *how) {
  llvm_spirv_rs_input inputs[] = {
      text("declare void @used()  define spir_kernel void @start() { call void @used()  ret void }"),
      text("declare i32 @__spirv_SubgroupShuffleINTEL(i32, i32)\n"
           "define void @used() { %moved = call i32 @__spirv_SubgroupShuffleINTEL(i32 0, i32 1)  ret void }"),
      text("\n\nnonsense"),
  };
  inputs[0].name = "first.ll";
  llvm_spirv_rs_result *result = run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS(how), inputs, 1);
  CHECK(!result->error && result->warning_count == 1 && strstr(result->warnings[0]->cause, "used has no definition"));
  CHECK(!strcmp(result->warnings[0]->input, "first.ll"));
  llvm_spirv_rs_result_free(result);

  result = run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS(how), inputs, 2);
  const llvm_spirv_rs_diagnostic *error = result->error;
  CHECK(!strcmp(error->function, "used") && strstr(error->instruction, "%moved") && strstr(error->help, "--spirv-ext"));
  CHECK(strstr(error->message, error->help) && !error->source && error->line == -1 && error->word == -1);
  expect_error(result, LLVM_SPIRV_RS_NEEDS_EXTENSION, "SPV_INTEL_subgroups");
  expect_text(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS(how, "-S", "--spirv-ext=+all"), inputs, 2), "OpSubgroupShuffleINTEL");

  result = run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS(how), inputs, 3);
  CHECK(!strcmp(result->error->input, "input 3") && result->error->line == 3);
  expect_error(result, LLVM_SPIRV_RS_INVALID_INPUT, "cannot read");
}

static void check_misuse(void) {
  const uint32_t invalid = LLVM_SPIRV_RS_INVALID_OPTION;
  llvm_spirv_rs_input kernel = text(KERNEL), two[] = {kernel, kernel};
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS("--target=metal"), &kernel, 1), invalid, "metal");
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS("--spirv-ext=+SPV_none"), &kernel, 1), invalid, "SPV_none");
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS("-o", "file"), &kernel, 1), invalid, "-o");
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS("@/dev/null"), &kernel, 1), invalid, "@/dev/null");
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS("--help"), &kernel, 1), invalid, "help");
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS("-r"), &kernel, 1), invalid, "contradicts the direction");
  expect_error(run(LLVM_SPIRV_RS_TO_PTX, NULL, &kernel, 1), invalid, "--arch");
  expect_error(run(0, NULL, &kernel, 1), invalid, "direction");
  expect_error(run(LLVM_SPIRV_RS_TO_LLVM, NULL, two, 2), invalid, "one module");
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, NULL, NULL, 0), invalid, "no input");
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, NULL, NULL, 1), invalid, "NULL");
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, NULL, &(llvm_spirv_rs_input){0}, 1), LLVM_SPIRV_RS_INVALID_INPUT, "empty");
  expect_error(llvm_spirv_rs_translate(NULL, &kernel, 1), invalid, "NULL");
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS("--containment=helper", "--helper=absent"), &kernel, 1),
               LLVM_SPIRV_RS_TOOLKIT, "the helper absent cannot be run");
  llvm_spirv_rs_translator_free(NULL);
}

// LLVM's parser recurses until the stack ends.
static void check_crash(const char *how) {
  enum { DEPTH = 1 << 22 };
  char *deep = calloc(DEPTH + 1, 1);
  memcpy(memset(deep, '{', DEPTH), "@g = global ", 12);
  llvm_spirv_rs_input input = text(deep);
  expect_error(run(LLVM_SPIRV_RS_TO_SPIRV, FLAGS(how), &input, 1), LLVM_SPIRV_RS_LIMIT, "out of stack");
  free(deep);
}

int main(void) {
  CHECK(llvm_spirv_rs_abi_version() == LLVM_SPIRV_RS_ABI_VERSION);
  const char *ways[] = {"--containment=none", "--containment=in-process", "--containment=helper"};
  for (size_t way = 0; way < COUNT(ways); way++) {
    if (way > 0)
      check_crash(ways[way]);
    check_directions(ways[way]);
    check_diagnostics(ways[way]);
  }
  check_misuse();
  // A daemon may have closed its standard streams.
  fclose(stderr);
  for (size_t way = 0; way < COUNT(ways); way++)
    check_directions(ways[way]);
  printf("release %s, LLVM %u\n", llvm_spirv_rs_version(), llvm_spirv_rs_llvm_version());
}
