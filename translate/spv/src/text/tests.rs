use common::Version;

use crate::{Module, is_assembly};

const SAMPLE: &str = r#"; SPIR-V
; Version: 1.2
OpCapability Kernel
%1 = OpExtInstImport "OpenCL.std"
%2 = OpExtInstImport "OpenCL.DebugInfo.100"
OpMemoryModel Physical64 OpenCL
OpName %3 "a \"b\" ; \\"
OpDecorate %3 LinkageAttributes "f" Export
OpDecorate %3 !60000 !1
%4 = OpTypeInt 64 0
%5 = OpTypeFloat 16
%6 = OpTypeImage %5 2D 0 0 0 0 Unknown ReadOnly
%7 = OpConstant %4 18446744073709551615
%8 = OpConstant %5 -0x1.8p+16
%9 = OpSpecConstantOp %4 CompositeExtract %7 1 2
%10 = OpExtInst %5 %1 vloadn %7 %3 4
%11 = OpExtInst %5 %2 DebugOperation BitPiece 8 16
%12 = OpLoad %4 %3 Volatile|Aligned|MakePointerVisible 8 %7
OpSwitch %12 %13 4294967296 %14 1 %13
"#;

#[test]
fn text_comes_back_as_it_was() {
    let module = Module::assemble(SAMPLE).unwrap();
    assert_eq!(module.version(), Version::V1_2);
    let text = module.disassemble().unwrap();
    let code = |text: &'_ str| -> Vec<String> {
        text.lines().filter(|line| !line.starts_with(';')).map(|line| line.trim().to_owned()).collect()
    };
    assert_eq!(code(&text), code(SAMPLE));
}

#[test]
fn a_byte_order_mark_and_carriage_returns_change_nothing() {
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    assert!(is_assembly(windows.as_bytes()));
    assert_eq!(Module::assemble(&windows), Module::assemble(SAMPLE));
}

#[test]
fn named_ids_avoid_numbered_ones() {
    let module = Module::assemble("%int = OpTypeInt 32 0 %1 = OpTypeVector %int 2").unwrap();
    assert_eq!(module.words()[3..], [3, 0, 0x4_0015, 2, 32, 0, 0x4_0017, 1, 2, 2]);
}

#[test]
fn errors_name_their_line() {
    for bad in ["OpCapability Nonesuch", "OpNonesuch", "%1 = OpTypeInt 32", "OpTypeVoid", "OpName %1 \"open", "%1 ="] {
        let error = Module::assemble(&format!("; comment\nOpNop\n{bad}")).unwrap_err();
        assert_eq!(error.location().line, Some(3), "{bad}");
    }
}

#[test]
fn llvm_ir_is_not_assembly() {
    assert!(!is_assembly(b"; OpCapability Kernel\n%OpA = type { i32 }"));
    assert!(!is_assembly(b""));
}
