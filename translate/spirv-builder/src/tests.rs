use common::{Extensions, Version};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass};
use spv::grammar::OperandKind;

use super::*;

fn shader(extensions: &Extensions, earliest: Version, latest: Version) -> Builder<'_> {
    let allowed = Allowed { extensions, earliest, latest, latest_for_hints: earliest };
    Builder::new(Features::new(allowed, &[Capability::Shader]), AddressingModel::Logical, MemoryModel::GLSL450)
}

fn assembly(builder: Builder) -> Result<Vec<String>> {
    let text = spv::Module::from_words(builder.assemble()?)?.disassemble()?;
    Ok(text.lines().filter(|line| !line.starts_with(';')).map(|line| line.trim().to_owned()).collect())
}

/// Stores the first lane of its invocation's id in work-group memory.
fn compute_shader(version: Version) -> Result<Vec<String>> {
    let extensions = Extensions::default();
    let mut spirv = shader(&extensions, version, version);
    let variable = |content| Variable { content, initializer: None, is_untyped: false };
    let (void, int) = (spirv.declare_type(Op::TypeVoid, &[]), spirv.int_type(32, "int")?);
    let (signature, vector) = (spirv.function_type(void, &[])?, spirv.vector_type(int, 3)?);
    let input = spirv.global_variable(StorageClass::Input, variable(vector))?.id;
    spirv.decorate(input, Decoration::BuiltIn, &[BuiltIn::GlobalInvocationId as u32]);
    let shared = spirv.global_variable(StorageClass::Workgroup, variable(int))?.id;
    spirv.name(shared, b"shared");
    let _unused = spirv.global_variable(StorageClass::Workgroup, variable(int))?;

    let (main, outer, mut code) = (spirv.fresh(), spirv.references.begin(), Instructions::default());
    code.push(Op::Function, &[void, main, 0, signature]);
    code.push(Op::Label, &[spirv.fresh()]);
    let (whole, lane) = (spirv.fresh_value(vector), spirv.fresh_value(int));
    code.push_value(Op::Load, whole, &[input]);
    code.push_value(Op::CompositeExtract, lane, &[whole.id, 0]);
    code.push(Op::Store, &[shared, lane.id]);
    code.push(Op::Return, &[]);
    code.push(Op::FunctionEnd, &[]);
    spirv.references.note(input);
    spirv.references.note(shared);
    spirv.references.end(outer, main);
    spirv.section(Section::Definitions).append(code);

    spirv.execution_mode(main, ExecutionMode::LocalSize as u32, &[64, 1, 1], false)?;
    spirv.entry_point(ExecutionModel::GLCompute, main, b"main", &spirv.references.reachable(main));
    assembly(spirv)
}

#[test]
fn a_compute_shader_comes_out_in_order() -> Result<()> {
    let expected = [
        "OpCapability Shader",
        "OpMemoryModel Logical GLSL450",
        "OpEntryPoint GLCompute %10 \"main\" %6",
        "OpExecutionMode %10 LocalSize 64 1 1",
        "OpName %8 \"shared\"",
        "OpDecorate %6 BuiltIn GlobalInvocationId",
        "%1 = OpTypeVoid",
        "%2 = OpTypeInt 32 0",
        "%3 = OpTypeFunction %1",
        "%4 = OpTypeVector %2 3",
        "%5 = OpTypePointer Input %4",
        "%6 = OpVariable %5 Input",
        "%7 = OpTypePointer Workgroup %2",
        "%8 = OpVariable %7 Workgroup",
        "%9 = OpVariable %7 Workgroup",
        "%10 = OpFunction %1 None %3",
        "%11 = OpLabel",
        "%12 = OpLoad %4 %6",
        "%13 = OpCompositeExtract %2 %12 0",
        "OpStore %8 %13",
        "OpReturn",
        "OpFunctionEnd",
    ];
    assert_eq!(compute_shader(Version::V1_3)?, expected);
    Ok(())
}

#[test]
fn from_version_1_4_the_interface_has_every_variable_that_is_used() -> Result<()> {
    assert_eq!(compute_shader(Version::V1_4)?[2], "OpEntryPoint GLCompute %10 \"main\" %6 %8");
    Ok(())
}

#[test]
fn all_but_structs_are_declared_once() -> Result<()> {
    let extensions = Extensions::default();
    let mut spirv = shader(&extensions, Version::V1_0, Version::LATEST);
    let (int, float) = (spirv.int_type(32, "int")?, spirv.float_type(32, "float")?);
    assert_eq!(spirv.int_type(32, "int")?, int);
    assert_eq!(spirv.number(int, &[7]), spirv.number(int, &[7]));
    assert_ne!(spirv.number(int, &[7]).id, spirv.number(float, &[7]).id);
    assert_eq!(spirv.instruction_set(b"GLSL.std.450"), spirv.instruction_set(b"GLSL.std.450"));
    assert_ne!(spirv.string(b"GLSL.std.450"), spirv.instruction_set(b"GLSL.std.450"));
    assert_ne!(spirv.struct_type(&[int])?, spirv.struct_type(&[int])?);

    spirv.decorate_once(int, Decoration::Offset, &[4]);
    spirv.decorate_once(int, Decoration::Offset, &[8]);
    let lines = assembly(spirv)?;
    assert_eq!(lines.iter().filter(|line| line.contains("Offset")).collect::<Vec<_>>(), ["OpDecorate %1 Offset 4"]);
    Ok(())
}

#[test]
fn a_value_of_half_needs_a_capability_and_a_pointer_to_it_does_not() -> Result<()> {
    let extensions = Extensions::default();
    let mut spirv = shader(&extensions, Version::V1_0, Version::LATEST);
    let half = spirv.float_type(16, "half")?;
    let vector = spirv.vector_type(half, 2)?;
    let holder = spirv.struct_type(&[vector])?;
    let pointer = spirv.typed_pointer(StorageClass::Workgroup, holder);
    spirv.fresh_value(pointer);
    assert!(!spirv.features.has(Capability::Float16));
    spirv.fresh_value(holder);
    assert!(spirv.features.has(Capability::Float16));
    Ok(())
}

#[test]
fn a_capability_takes_an_extension_or_else_a_version() -> Result<()> {
    let mut extensions = Extensions::default();
    let mut features = shader(&extensions, Version::V1_0, Version::V1_3).features;
    features.need_enumerant(OperandKind::GroupOperation, spirv::GroupOperation::Reduce as u32)?;
    assert!(features.has(Capability::GroupNonUniformArithmetic) && !features.has(Capability::Kernel));
    assert_eq!(features.version(), Version::V1_3);
    assert_eq!(features.need_op(Op::SDot).unwrap_err().kind(), ErrorKind::NeedsVersion);
    assert_eq!(features.need_op(Op::ReadClockKHR).unwrap_err().kind(), ErrorKind::NeedsExtension);

    extensions.apply("+SPV_KHR_integer_dot_product")?;
    let mut spirv = shader(&extensions, Version::V1_0, Version::LATEST);
    spirv.features.need_op(Op::SDot)?;
    assert!(!spirv.features.try_version(Version::V1_4));
    assert_eq!(spirv.features.version(), Version::V1_0);
    assert!(assembly(spirv)?.contains(&"OpExtension \"SPV_KHR_integer_dot_product\"".to_owned()));
    Ok(())
}

#[test]
fn an_overlong_instruction_in_a_function_is_refused() {
    let extensions = Extensions::default();
    let (mut spirv, mut code) = (shader(&extensions, Version::V1_0, Version::LATEST), Instructions::default());
    code.push(Op::Switch, &vec![1; MOST_OPERANDS + 1]);
    spirv.section(Section::Definitions).append(code);
    let error = spirv.assemble().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.cause().contains("OpSwitch"));
}
