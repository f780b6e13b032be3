//! Runs a module's kernels on the host, with LLVM's JIT.
//!
//! The module keeps its own data layout, which the code generator obeys, so sizes and offsets are the device's.

use std::fmt::Write;

use crate::launch::{BUFFER_BYTES, Kernel, Launches};
use crate::odd_bitcasts;
use crate::process::{self, Fault};
use crate::shape::MOST_DYNAMIC_BYTES;

/// A way to compile. LLVM's code generator has faults on odd types, and these share few of them.
#[derive(Clone, Copy, Debug)]
pub enum Compiler {
    /// Unoptimised, for the first processors of the host's architecture: the fastest to compile.
    Quick,
    /// Through the optimising instruction selector, for a processor with wide vectors. Threads run last first.
    Wide,
    /// After splitting vectors and optimising the IR, which also exposes undefined behaviour.
    Optimised,
}

/// Not the host's own, so that a seed has one verdict everywhere. With AVX512-FP16, LLVM 22 truncates `lrint` of `half`.
const WIDE_PROCESSOR: &str = if cfg!(target_arch = "x86_64") { "--cpu=x86-64-v3" } else { "--cpu=generic" };

/// A struct's third `double` would be returned in an x87 register, which quiets a signalling NaN.
const FEATURES: &[&str] = if cfg!(target_arch = "x86_64") { &["--features=-x87"] } else { &[] };

/// Returns the joined outputs. Each kernel may take `seconds` of processor time.
pub fn run(module: &str, launches: &Launches, compiler: Compiler, seconds: f32) -> Result<Vec<u8>, Fault> {
    let mut program = retarget(module) + &main_function(launches, seconds);
    if let Compiler::Optimised = compiler {
        let passes = "-passes=function(scalarizer),default<O1>";
        program = process::pipe_text(process::tool("opt").args([passes, "-S"]), program.as_bytes())?;
    }
    let flags: &[_] = match compiler {
        Compiler::Quick => &["-O0", "--cpu=generic"],
        Compiler::Wide => &["-O2", WIDE_PROCESSOR, "--reversed"],
        Compiler::Optimised => &["-O1", "--cpu=generic"],
    };
    process::pipe(process::tool("run-on-host").args(flags).args(FEATURES), program.as_bytes())
}

/// Drops the triple, the calling conventions and the processor's name. The host's triple must not take its place:
/// LLVM's parser would then "upgrade" the data layout to the host's alignment of wide integers.
fn retarget(module: &str) -> String {
    let lines = module.lines().filter(|line| !line.starts_with("target triple")).chain([""]).enumerate();
    let rewrite = |(number, line)| {
        odd_bitcasts::expand(line, number).or_else(|| define_dynamic_memory(line)).unwrap_or_else(|| line.to_owned())
    };
    let lines: Vec<_> = lines.map(rewrite).collect();
    let conventions = ["spir_kernel ", "spir_func ", "ptx_kernel "];
    let program = conventions.iter().fold(lines.join("\n"), |program, word| program.replace(word, ""));
    program.replace("\"target-", "\"device-")
}

/// A definition in place of the declaration of dynamic shared memory, of which a kernel has at most one.
fn define_dynamic_memory(line: &str) -> Option<String> {
    let (symbol, _) = line.split_once(" = external ").filter(|(_, rest)| rest.contains("addrspace(3) global"))?;
    Some(format!("{symbol} = addrspace(3) global [{MOST_DYNAMIC_BYTES} x i8] undef, align 16"))
}

fn main_function(launches: &Launches, seconds: f32) -> String {
    let (microseconds, mut text, mut calls) =
        ((seconds * 1e6) as usize * launches.kernels.len(), String::new(), String::new());
    for (number, input) in launches.inputs.iter().enumerate() {
        let bytes: String = input.iter().map(|byte| format!("\\{byte:02x}")).collect();
        let _ = writeln!(text, "@host.input{number} = internal constant [{BUFFER_BYTES} x i8] c\"{bytes}\", align 256");
    }
    for kernel @ Kernel { name, shape } in &launches.kernels {
        let [x, y, z] = shape.map_or([1; 3], |shape| shape.block);
        let [columns, rows, layers] = shape.map_or([1; 3], |shape| shape.grid);
        let sizes = format!("[i32 {x}, i32 {y}, i32 {z}, i32 {columns}, i32 {rows}, i32 {layers}]");
        let _ = writeln!(text, "@host.sizes.{name} = internal constant [6 x i32] {sizes}");
        let bytes = kernel.output_bytes();
        let _ = writeln!(calls, "  call void @host.launch(ptr @{name}, ptr @host.sizes.{name}, i64 {bytes})");
    }
    let most_bytes = launches.kernels.iter().map(Kernel::output_bytes).max().unwrap_or_default();
    // A single thread keeps the process's stack, which is larger than a coroutine's.
    let start = if launches.kernels.iter().any(|kernel| kernel.shape.is_some()) {
        text += "declare void @host.grid(ptr, ptr, ptr, ptr)\n";
        "@host.grid(ptr %kernel, ptr %input, ptr %output, ptr %sizes)"
    } else {
        "%kernel(ptr %input, ptr %output)"
    };
    let each_input: String = (0..launches.inputs.len())
        .map(|number| format!("  call void @host.once(ptr %kernel, ptr %sizes, i64 %bytes, ptr @host.input{number})\n"))
        .collect();
    text + &format!(
        "@host.limit = internal constant [4 x i64] [i64 0, i64 0, i64 {}, i64 {}]
declare i32 @setitimer(i32, ptr, ptr)
declare i64 @write(i32, ptr, i64)
define internal void @host.once(ptr %kernel, ptr %sizes, i64 %bytes, ptr %input) noinline optnone {{
  %output = alloca [{most_bytes} x i8], align 256
  call void @llvm.memset(ptr %output, i8 0, i64 %bytes, i1 false)
  call void {start}
  call i64 @write(i32 1, ptr %output, i64 %bytes)
  ret void
}}
define internal void @host.launch(ptr %kernel, ptr %sizes, i64 %bytes) noinline optnone {{
{each_input}  ret void
}}
define i32 @main() {{
  call i32 @setitimer(i32 1, ptr @host.limit, ptr null)
{calls}  ret i32 0
}}
",
        microseconds / 1_000_000,
        microseconds % 1_000_000
    )
}
