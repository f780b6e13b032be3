// Times one translation by a call in the process: ours, the Khronos library's, and LLVM's own share.
// scripts/benchmark builds and runs it: calls LIBRARY HELPER KHRONOS-LIBRARY KERNEL.bc KERNEL.spv SECONDS
//
// Each call takes bytes and gives bytes, and makes and frees its own context. It prints a name and microseconds a line.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm_spirv_rs.h>

// A function that a header declares, from a library that is not linked in.
#define IN(Library, Name) reinterpret_cast<decltype(&Name)>(symbol(Library, #Name))

namespace {

using Clock = std::chrono::steady_clock;
using Call = std::function<void()>;

void require(bool Holds, const char *Problem) {
  if (Holds)
    return;
  fprintf(stderr, "calls: %s\n", Problem);
  exit(1);
}

void *found(void *Address) {
  require(Address, Address ? "" : dlerror());
  return Address;
}

void *symbol(void *Library, const char *Name) { return found(dlsym(Library, Name)); }

std::string contents(const char *Path) {
  std::ostringstream Bytes;
  require(!(Bytes << std::ifstream(Path).rdbuf()).fail(), Path);
  return Bytes.str();
}

Call ours(void *Library, uint32_t Direction, std::vector<const char *> Flags, const std::string &Bytes) {
  auto *Translator = IN(Library, llvm_spirv_rs_translator_new)(Direction, Flags.data(), Flags.size());
  auto *Translate = IN(Library, llvm_spirv_rs_translate);
  auto *Free = IN(Library, llvm_spirv_rs_result_free);
  return [=] {
    llvm_spirv_rs_input Input = {Bytes.data(), Bytes.size(), nullptr};
    llvm_spirv_rs_result *Result = Translate(Translator, &Input, 1);
    require(!Result->error, Result->error ? Result->error->message : "");
    Free(Result);
  };
}

// The LLVM that is linked into this program, or the one that the Khronos library loads.
struct Llvm {
  decltype(&LLVMContextCreate) CreateContext = LLVMContextCreate;
  decltype(&LLVMContextDispose) FreeContext = LLVMContextDispose;
  decltype(&LLVMCreateMemoryBufferWithMemoryRange) CreateBuffer = LLVMCreateMemoryBufferWithMemoryRange;
  decltype(&LLVMDisposeMemoryBuffer) FreeBuffer = LLVMDisposeMemoryBuffer;
  decltype(&LLVMParseBitcodeInContext2) Parse = LLVMParseBitcodeInContext2;
  decltype(&LLVMWriteBitcodeToMemoryBuffer) Write = LLVMWriteBitcodeToMemoryBuffer;

  static Llvm of(void *Library) {
    return {IN(Library, LLVMContextCreate),          IN(Library, LLVMContextDispose),
            IN(Library, LLVMCreateMemoryBufferWithMemoryRange), IN(Library, LLVMDisposeMemoryBuffer),
            IN(Library, LLVMParseBitcodeInContext2), IN(Library, LLVMWriteBitcodeToMemoryBuffer)};
  }

  // A context frees its modules.
  Call withModule(const std::string &Bitcode, std::function<void(LLVMModuleRef)> Work) const {
    return [*this, Bitcode, Work] {
      LLVMContextRef Context = CreateContext();
      LLVMMemoryBufferRef Buffer = CreateBuffer(Bitcode.data(), Bitcode.size(), "", false);
      LLVMModuleRef Module;
      require(!Parse(Context, Buffer, &Module), "LLVM cannot read the bitcode");
      Work(Module);
      FreeBuffer(Buffer);
      FreeContext(Context);
    };
  }
};

// conda-forge has no header for these two, llvm::writeSpirv and llvm::readSpirv.
Call khronosToSpirv(void *Library, const std::string &Bitcode) {
  auto *Write = reinterpret_cast<bool (*)(LLVMModuleRef, std::ostream &, std::string &)>(symbol(
      Library, "_ZN4llvm10writeSpirvEPNS_6ModuleERSoRNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"));
  return Llvm::of(Library).withModule(Bitcode, [=](LLVMModuleRef Module) {
    std::ostringstream Spirv;
    std::string Problem;
    bool Succeeded = Write(Module, Spirv, Problem);
    require(Succeeded, Problem.c_str());
  });
}

Call khronosToLlvm(void *Library, const std::string &Spirv) {
  auto *Read = reinterpret_cast<bool (*)(LLVMContextRef, std::istream &, LLVMModuleRef &, std::string &)>(symbol(
      Library,
      "_ZN4llvm9readSpirvERNS_11LLVMContextERSiRPNS_6ModuleERNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"));
  return [=, Theirs = Llvm::of(Library)] {
    LLVMContextRef Context = Theirs.CreateContext();
    std::istringstream Stream(Spirv);
    std::string Problem;
    LLVMModuleRef Module;
    bool Succeeded = Read(Context, Stream, Module, Problem);
    require(Succeeded, Problem.c_str());
    Theirs.FreeBuffer(Theirs.Write(Module));
    Theirs.FreeContext(Context);
  };
}

struct Runner {
  std::string Name;
  Call Work;
  std::vector<double> Microseconds = {};
};

// They take turns, so that a busy machine slows all alike. A turn is some calls in a row, as a JIT would make them.
void race(std::vector<Runner> &Runners, double Seconds) {
  constexpr int CallsInTurn = 10;
  const auto End = Clock::now() + std::chrono::duration<double>(Seconds);
  do {
    for (Runner &Next : Runners) {
      for (int Count = 0; Count < CallsInTurn; Count++) {
        const auto Start = Clock::now();
        Next.Work();
        Next.Microseconds.push_back(std::chrono::duration<double, std::micro>(Clock::now() - Start).count());
      }
    }
  } while (Clock::now() < End);
}

} // namespace

int main(int Count, char **Arguments) {
  require(Count == 7, "usage: calls LIBRARY HELPER KHRONOS-LIBRARY KERNEL.bc KERNEL.spv SECONDS");
  void *Ours = found(dlopen(Arguments[1], RTLD_NOW)), *Khronos = found(dlopen(Arguments[3], RTLD_NOW));
  const std::string Bitcode = contents(Arguments[4]), Spirv = contents(Arguments[5]);
  auto Verify = [](LLVMModuleRef Module) { require(!LLVMVerifyModule(Module, LLVMReturnStatusAction, nullptr), "invalid IR"); };
  auto VerifyAndWrite = [=](LLVMModuleRef Module) {
    Verify(Module);
    LLVMDisposeMemoryBuffer(LLVMWriteBitcodeToMemoryBuffer(Module));
  };

  std::vector<Runner> Runners = {{"to-spirv khronos", khronosToSpirv(Khronos, Bitcode)},
                                 {"to-llvm khronos", khronosToLlvm(Khronos, Spirv)},
                                 {"to-spirv floor", Llvm().withModule(Bitcode, Verify)},
                                 {"to-llvm floor", Llvm().withModule(Bitcode, VerifyAndWrite)}};
  for (const char *How : {"none", "in-process", "helper"}) {
    const std::vector<const char *> Flags = {"--containment", How, "--helper", Arguments[2]};
    Runners.push_back({std::string("to-spirv ") + How, ours(Ours, LLVM_SPIRV_RS_TO_SPIRV, Flags, Bitcode)});
    Runners.push_back({std::string("to-llvm ") + How, ours(Ours, LLVM_SPIRV_RS_TO_LLVM, Flags, Spirv)});
  }
  race(Runners, atof(Arguments[6]));
  for (Runner &Done : Runners) {
    std::sort(Done.Microseconds.begin(), Done.Microseconds.end());
    printf("%s %f\n", Done.Name.c_str(), Done.Microseconds[Done.Microseconds.size() / 2]);
  }
}
