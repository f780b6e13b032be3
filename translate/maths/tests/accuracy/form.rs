//! What the functions are made of, and how they are found.

use llvm::{CallingConvention, Context, FastMath, Function, Linkage, Module, Opcode, Value};
use llvm_spirv_maths::{Library, Operation};
use spirv::OpenclStd100Op;

use crate::{NAMES, operation};

#[test]
fn functions_use_only_what_a_device_has() {
    for (width, has_fma) in [(32, false), (32, true), (64, false), (64, true)] {
        let context = Context::create();
        let module = Module::new(&context);
        for name in NAMES {
            let function = Library::new(&module, has_fma).function(operation(name), context.float(width).unwrap());
            let function = function.unwrap();
            assert_eq!(function.linkage(), Linkage::Internal);
            assert_eq!(function.calling_convention(), CallingConvention::SPIR_FUNC);
            let sizes: Vec<_> = function.blocks().map(|block| block.instructions().count()).collect();
            println!("{}: {} instructions, in blocks of {sizes:?}", function.name(), sizes.iter().sum::<usize>());
        }
        module.verify().unwrap();
        assert_eq!(module.globals().count(), 0);
        let text = module.to_string();
        assert!(width == 64 || !text.contains("double"));
        assert!(
            !["nsw", "nuw", " poison", " undef", "alloca", "frem", "div i64"].iter().any(|word| text.contains(word))
        );
        module.definitions().flat_map(Function::instructions).for_each(|value| check_instruction(value, has_fma));
    }
}

fn check_instruction(instruction: Value, has_fma: bool) {
    let ty = instruction.ty();
    assert!(ty.is_void() || !ty.is_vector() && matches!(ty.width(), Some(1 | 32 | 64)), "{instruction}");
    let flags = match instruction.called_function().and_then(Function::intrinsic_name) {
        None if instruction.is(Opcode::FDiv) => FastMath::ARCP | FastMath::AFN,
        Some("llvm.sqrt") => FastMath::AFN,
        Some("llvm.fma") if has_fma => FastMath::empty(),
        None | Some("llvm.fmuladd" | "llvm.floor" | "llvm.rint" | "llvm.fabs" | "llvm.ctlz") => FastMath::empty(),
        Some(other) => panic!("a call of {other}"),
    };
    assert_eq!(instruction.fast_math(), flags, "{instruction}");
}

#[test]
fn a_function_is_built_once_and_never_mistaken() {
    let context = Context::create();
    let text = "define internal spir_func float @maths.divide.f32(float %x, float %y) { ret float %x }
        @maths.divide.f32.1 = global i32 0
        @maths.divide.f32.2 = alias i32, ptr @maths.divide.f32.1";
    let module = Module::parse(&context, text.as_bytes()).map_err(|error| error.message).unwrap();
    let find = |has_fma| Library::new(&module, has_fma).function(Operation::Divide, context.float(32).unwrap());
    let ours = find(false);
    assert!(ours.is_some() && ours != module.function("maths.divide.f32"));
    assert_eq!(find(false), ours);
    assert_ne!(find(true), ours);
}

#[test]
fn other_operations_and_types_have_no_function() {
    let context = Context::create();
    let module = Module::new(&context);
    let (library, float) = (Library::new(&module, false), context.float(32).unwrap());
    assert_eq!(library.function(Operation::Std(OpenclStd100Op::printf), float), None);
    for ty in [context.float(16).unwrap(), context.int(32), float.vector(2)] {
        assert_eq!(library.function(Operation::Divide, ty), None);
    }
    assert_eq!(module.functions().count(), 0);
}
