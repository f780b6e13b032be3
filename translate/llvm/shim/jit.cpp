// Runs a module on the host. Only tests call this, and a file of its own keeps the JIT out of other programs.

#include <cstring>

#include "llvm/ExecutionEngine/MCJIT.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

// Takes the module. Returns the address of `main`, or null and a message that the caller frees.
extern "C" void *ShimCompileMain(Module *M, const char *Processor, const char *Features, unsigned Level,
                                 char **Problem) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  sys::DynamicLibrary::LoadLibraryPermanently(nullptr);
  M->setTargetTriple(Triple(sys::getProcessTriple()));

  std::string Error = "the module has no function `main`";
  EngineBuilder Builder((std::unique_ptr<Module>(M)));
  Builder.setEngineKind(EngineKind::JIT).setErrorStr(&Error).setOptLevel(CodeGenOptLevel(Level));
  Builder.setMCPU(Processor).setMAttrs(std::vector<std::string>{Features});
  if (TargetMachine *Machine = Builder.selectTarget()) {
    // The code generator takes sizes and offsets from the module, but insists that its own layout is the same.
    const_cast<DataLayout &>(Machine->DL) = M->getDataLayout();
    if (ExecutionEngine *Engine = Builder.create(Machine)) {
      if (uint64_t Main = Engine->getFunctionAddress("main"); Main && !Engine->hasError())
        return reinterpret_cast<void *>(Main);
      if (Engine->hasError())
        Error = Engine->getErrorMessage();
    }
  }
  *Problem = strdup(Error.c_str());
  return nullptr;
}
