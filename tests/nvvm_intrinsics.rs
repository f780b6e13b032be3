//! Every NVVM intrinsic that LLVM has is treated as docs/nvvm-intrinsics.md says.

use std::{env, fs, process::Command};

use intrinsics::nvvm::{self, PREFIX, absent, spelling};
use llvm::{Builder, CallingConvention, Context, Module, Nvptx, Place, Type};
use llvm_spirv_rs::{Encoding, Options, Target, to_spirv};

fn names() -> Vec<String> {
    let folder = Command::new("llvm-config").arg("--includedir").output().expect("scripts/test provides llvm-config");
    let header = format!("{}/llvm/IR/IntrinsicsNVPTX.h", String::from_utf8(folder.stdout).unwrap().trim());
    let text = fs::read_to_string(header).unwrap();
    text.split_whitespace().filter(|word| word.starts_with(PREFIX)).map(str::to_owned).collect()
}

fn is_refused(name: &str) -> bool {
    nvvm::find(name).is_none() && absent::find(&name[PREFIX.len()..]).is_some()
}

/// The types that an intrinsic is overloaded on.
fn overloads<'c>(context: &'c Context, name: &str) -> Vec<Type<'c>> {
    let (int, float, pointer) = (context.int(32), context.float(32).unwrap(), context.pointer(Nvptx::GENERIC));
    match name.split('.').skip(2).collect::<Vec<_>>()[..] {
        ["atomic", _, _, "f", _] | ["ldu", _, "f"] => vec![float, pointer],
        ["ldu", _, "p"] | ["move", "ptr"] => vec![pointer, pointer],
        ["atomic" | "ldu", ..] => vec![int, pointer],
        ["wmma", _, "load" | "store", ..] | ["ldmatrix" | "stmatrix", ..] => vec![pointer],
        ["prefetch", "tensormap"] | ["compiler", _] => vec![pointer],
        ["fabs"] | ["fabs", "ftz"] => vec![float],
        ["ex2", "approx"] | ["ex2", "approx", "ftz"] => vec![float],
        ["flo" | "fshl" | "fshr", _] => vec![int],
        _ => Vec::new(),
    }
}

/// A kernel that loads the arguments, and stores the result.
fn add_caller<'c>(module: &Module<'c>, name: &str) {
    let context = module.context();
    let intrinsic = module.intrinsic(name, &overloads(context, name));
    let kernel =
        module.add_function(name.replace('.', "_"), context.void().function(&[context.pointer(Nvptx::GENERIC)], false));
    kernel.set_calling_convention(CallingConvention::PTX_KERNEL);
    let (builder, buffer) = (Builder::at_end(kernel.append_block()), kernel.parameter(0).unwrap());
    let argument = |(index, ty): (usize, Type<'c>)| match intrinsic.has_attribute(Place::Parameter(index), "immarg") {
        // A size or a count of registers must be in range.
        true => ty.const_int(if ty.is_bool() { 1 } else { 128 }),
        false => builder.load(ty, builder.offset(buffer, context.const_i32(8 * index as u32)), 8),
    };
    let arguments: Vec<_> = intrinsic.signature().parameters().into_iter().enumerate().map(argument).collect();
    let result = builder.call(intrinsic, &arguments);
    if !result.ty().is_void() {
        builder.store(result, buffer, 8);
    }
    builder.ret(None);
}

#[test]
fn the_manual_has_the_table() {
    assert!(
        include_str!("../docs/nvvm-intrinsics.md").ends_with(&nvvm::listing()),
        "see the page for how to update it"
    );
}

#[test]
fn each_has_a_row() {
    let names = names();
    assert!(names.len() > 1000);
    let has_row = |name: &&String| {
        nvvm::find(name).is_some() || is_refused(name) || spelling::family_of(&name[PREFIX.len()..]).is_some()
    };
    assert_eq!(names.iter().filter(|name| !has_row(name)).collect::<Vec<_>>(), [] as [&String; 0]);
}

#[test]
fn those_that_are_not_refused_give_valid_modules() {
    let context = Context::create();
    let module = Module::new(&context);
    module.set_triple("nvptx64-nvidia-cuda");
    names().iter().filter(|name| !is_refused(name)).for_each(|name| add_caller(&module, name));
    let validator = env::var("LLVM_SPIRV_TOOLS").expect("scripts/test sets it") + "/intel/bin/spirv-val";
    for (target, environment) in [(Target::OpenCl, "spv1.6"), (Target::Vulkan, "vulkan1.3")] {
        let mut options = Options::default();
        options.target = target;
        match target {
            Target::Vulkan => options.device.apply("+clock,+warps").unwrap(),
            _ => options.extensions.apply("+SPV_KHR_shader_clock").unwrap(),
        }
        let spirv =
            to_spirv(&module.to_bitcode(), Encoding::Binary, &options).unwrap_or_else(|error| panic!("{error}"));
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, spirv).unwrap();
        let validated = Command::new(&validator).args(["--target-env", environment]).arg(file.path()).status();
        assert!(validated.expect("scripts/test provides spirv-val").success());
    }
}
