// A host with an LLVM, signal handlers and threads of its own: host CALLS CONTAINMENT [CONTAINMENT-FOR-PTX]
// It prints what it saw the library do to its process.

#include "common.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { THREADS = 4, CALLS_IN_ROUND = 5, ROUNDS_FOR_EACH_PTX = 100 };
static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGCHLD, SIGPIPE};

static llvm_spirv_rs_translator *to_spirv, *optimized, *to_llvm, *to_ptx;
static int rounds;
static atomic_int running = THREADS, has_forked;

static void on_signal(int signal) { CHECK(signal == SIGCHLD); }
static void on_fork(void) { has_forked = 1; }

static void on_fatal_error(const char *reason) {
  printf("own LLVM's handler: %s\n", reason);
  fflush(stdout);
  _exit(0);
}

static int has_own_handlers(void) {
  for (size_t index = 0; index < COUNT(SIGNALS); index++) {
    struct sigaction action;
    sigaction(SIGNALS[index], NULL, &action);
    if (action.sa_handler != on_signal)
      return 0;
  }
  return 1;
}

static void load_in_own_llvm(llvm_spirv_rs_input bitcode) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(bitcode.bytes, bitcode.size, "", 0);
  LLVMModuleRef module;
  CHECK(!LLVMParseBitcodeInContext2(context, buffer, &module) && !LLVMVerifyModule(module, LLVMPrintMessageAction, NULL));
  CHECK(LLVMGetFunctionCallConv(LLVMGetNamedFunction(module, "answer")) == LLVMSPIRKERNELCallConv);
  LLVMDisposeMemoryBuffer(buffer);
  LLVMContextDispose(context);
}

static llvm_spirv_rs_result *call(const llvm_spirv_rs_translator *translator, llvm_spirv_rs_input input) {
  return llvm_spirv_rs_translate(translator, &input, 1);
}

static void compile(llvm_spirv_rs_input spirv) {
  llvm_spirv_rs_result *ptx = call(to_ptx, spirv);
  CHECK(strstr(output_of(ptx).bytes, ".entry answer"));
  llvm_spirv_rs_result_free(ptx);
}

static void *work(void *expected) {
  for (int round = 0; round < rounds; round++) {
    llvm_spirv_rs_result *spirv = call(to_spirv, text(KERNEL));
    llvm_spirv_rs_input words = output_of(spirv), wanted = output_of(expected);
    CHECK(words.size == wanted.size && !memcmp(words.bytes, wanted.bytes, words.size));
    llvm_spirv_rs_result *bitcode = call(to_llvm, words);
    load_in_own_llvm(output_of(bitcode));

    llvm_spirv_rs_result *again = call(optimized, output_of(bitcode));
    CHECK(*(const uint32_t *)output_of(again).bytes == 0x07230203);
    llvm_spirv_rs_result *bad_ir = call(to_spirv, text("define nonsense"));
    llvm_spirv_rs_result *cut_short = call(to_llvm, (llvm_spirv_rs_input){words.bytes, words.size - 8, NULL});
    CHECK(bad_ir->error->kind == LLVM_SPIRV_RS_INVALID_INPUT && cut_short->error->kind == LLVM_SPIRV_RS_INVALID_INPUT);

    if (round % ROUNDS_FOR_EACH_PTX == 0)
      compile(words);
    llvm_spirv_rs_result *results[] = {spirv, bitcode, again, bad_ir, cut_short};
    for (size_t index = 0; index < COUNT(results); index++)
      llvm_spirv_rs_result_free(results[index]);
  }
  running--;
  return NULL;
}

int main(int count, char **arguments) {
  CHECK(count == 3 || count == 4);
  rounds = atoi(arguments[1]) / THREADS / CALLS_IN_ROUND;
  for (size_t index = 0; index < COUNT(SIGNALS); index++)
    sigaction(SIGNALS[index], &(struct sigaction){.sa_handler = on_signal}, NULL);
  pthread_atfork(on_fork, NULL, NULL);
  LLVMInstallFatalErrorHandler(on_fatal_error);

  const char *flags[] = {"--containment", arguments[2], "-O2"};
  const char *ptx_flags[] = {"--arch=sm_80", "--backend=llvm", "--containment", arguments[3]};
  to_spirv = llvm_spirv_rs_translator_new(LLVM_SPIRV_RS_TO_SPIRV, flags, 2);
  optimized = llvm_spirv_rs_translator_new(LLVM_SPIRV_RS_TO_SPIRV, flags, 3);
  to_llvm = llvm_spirv_rs_translator_new(LLVM_SPIRV_RS_TO_LLVM, flags, 2);
  to_ptx = llvm_spirv_rs_translator_new(LLVM_SPIRV_RS_TO_PTX, ptx_flags, count == 4 ? 4 : 2);
  llvm_spirv_rs_result *expected = call(to_spirv, text(KERNEL));

  pthread_t threads[THREADS];
  for (int index = 0; index < THREADS; index++)
    CHECK(!pthread_create(&threads[index], NULL, work, expected));
  int saw_other_handlers = 0;
  for (; running; usleep(200))
    saw_other_handlers |= !has_own_handlers();
  for (int index = 0; index < THREADS; index++)
    pthread_join(threads[index], NULL);
  CHECK(has_own_handlers());
  compile(output_of(expected));
  printf("handlers %s, %s\n", saw_other_handlers ? "borrowed" : "untouched", has_forked ? "forked" : "no fork");

  llvm_spirv_rs_result_free(expected);
  llvm_spirv_rs_translator *translators[] = {to_spirv, optimized, to_llvm, to_ptx};
  for (size_t index = 0; index < COUNT(translators); index++)
    llvm_spirv_rs_translator_free(translators[index]);
#ifdef __SANITIZE_ADDRESS__
  void __lsan_do_leak_check(void);
  __lsan_do_leak_check();
#endif
  LLVMSetDataLayout(LLVMModuleCreateWithNameInContext("", LLVMContextCreate()), "?");
  return 1;
}
