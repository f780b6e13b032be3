// LLVM's default pipelines, as for a GPU of which little is known. src/codegen.rs calls it.
//
// It is a file of its own, so that a program that never optimises links none of LLVM's passes.

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"

using namespace llvm;

namespace {

// A real target would also fold what it knows of its processors, such as the range of a thread's index.
struct Gpu final : TargetTransformInfoImplCRTPBase<Gpu> {
  explicit Gpu(const DataLayout &Layout) : TargetTransformInfoImplCRTPBase(Layout) {}
  // This keeps jump threading and unswitching from copying code that threads would have run together.
  bool hasBranchDivergence(const Function *) const override { return true; }
  // A table would be a load from global memory, and not every driver has variables at program scope.
  bool shouldBuildLookupTables() const override { return false; }
  // A call costs much, and keeps its pointer arguments in memory.
  unsigned getInliningThresholdMultiplier() const override { return 8; }
};

} // namespace

// `Level` is 1, 2 or 3. Pointers in the space `Generic` move to named spaces where that can be seen, unless it is -1.
extern "C" void ShimOptimizeForGpu(Module *M, unsigned Level, int Generic) {
  PipelineTuningOptions Tuning;
  // Threads are the lanes, and the driver knows how far to unroll a loop whose count is not constant.
  Tuning.LoopVectorization = Tuning.SLPVectorization = Tuning.LoopInterleaving = false;
  PassBuilder Builder(nullptr, Tuning);
  if (Generic >= 0)
    Builder.registerScalarOptimizerLateEPCallback(
        [&](FunctionPassManager &Passes, OptimizationLevel) { Passes.addPass(InferAddressSpacesPass(Generic)); });

  // There is no C library, so `printf` must not become `puts`, nor a loop `strlen`.
  TargetLibraryInfoImpl Library(M->getTargetTriple());
  Library.disableAllFunctions();
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Cycles;
  ModuleAnalysisManager Modules;
  Functions.registerPass([&] { return TargetLibraryAnalysis(Library); });
  Functions.registerPass([] {
    return TargetIRAnalysis(
        [](const Function &F) { return TargetTransformInfo(std::make_unique<const Gpu>(F.getDataLayout())); });
  });
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Cycles);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Cycles, Modules);

  const OptimizationLevel Levels[] = {OptimizationLevel::O1, OptimizationLevel::O2, OptimizationLevel::O3};
  Builder.buildPerModuleDefaultPipeline(Levels[Level - 1]).run(*M, Modules);
}
