use crate::{Address, Item, Literal, Operand, Statement, Version, parse};

const HEADER: &str = ".version 8.0\n.target sm_80\n.address_size 64\n";

fn bytes_of(declaration: &str) -> Vec<u8> {
    let text = format!("{HEADER}{declaration}");
    let Some(Item::Variable(variable)) = parse(&text).unwrap().items.pop() else { panic!("no variable") };
    variable.data.bytes
}

fn refusal(text: &str) -> String {
    parse(&format!("{HEADER}{text}")).unwrap_err().to_string()
}

#[test]
fn literals_take_the_type_of_their_variable() {
    assert_eq!(bytes_of(".global .u8 a[] = {256, -1, 010, 0b11, 0xFF00(0x1234)};"), [0, 255, 8, 3, 0x12]);
    assert_eq!(bytes_of(".global .f32 a[2] = {.5, -1e+0};"), [0, 0, 0, 0x3f, 0, 0, 0x80, 0xbf]);
    assert_eq!(bytes_of(".global .b32 a = 0f7FA00001;"), [1, 0, 0xa0, 0x7f]);
    assert_eq!(bytes_of(".const .u16 a[][2] = {{1, 2}, {3, 4}};"), [1, 0, 2, 0, 3, 0, 4, 0]);
}

#[test]
fn expressions_follow_c_but_for_the_remainder() {
    let values = "1+2*3, -8>>1, -1 < 1, -1U < 1, -7 % 4, (.u64)-8 >> 61, WARP_SZ ? ~0 : 2, 1|2&4";
    assert_eq!(bytes_of(&format!(".global .u8 a[] = {{{values}}};")), [7, 252, 1, 0, 1, 7, 255, 1]);
}

#[test]
fn an_address_may_be_spelt_by_its_bytes() {
    let masks: Vec<_> = (0..8).map(|byte| format!("{:#X}(generic(g)+-4)", 0xffu64 << (8 * byte))).collect();
    let text = format!("{HEADER}.global .u8 a[] = {{9, {}}};", masks.join(", "));
    let Some(Item::Variable(variable)) = parse(&text).unwrap().items.pop() else { panic!("no variable") };
    assert_eq!(variable.data.addresses, [Address { place: 1, symbol: "g", is_generic: true, offset: -4 }]);
    assert_eq!(variable.size, 9);
}

#[test]
fn what_ptxas_reads_in_its_own_way_is_refused() {
    assert!(refusal(".global .b16 a = 0d3FF8000000000000;").contains("does not suit"));
    assert!(refusal(".global .f64 a = 0f3FC00000;").contains("does not suit"));
    assert!(refusal(".global .u32 a[2][2] = {{1}, {2, 3}};").contains("fewer values"));
    assert!(refusal(".global .u32 a[2] = {g, 7};").contains("a part of an address"));
    assert!(refusal(".global .u8 a[2] = {0xFF(g), 7};").contains("a part of an address"));
}

#[test]
fn modifiers_labels_and_operands_are_told_apart() {
    let text =
        format!("{HEADER}.entry k() {{ top: @!p ld.shared::cta.v2.b32 {{%r1, _}}, [%rd1+-8]; mov.u32 a, %tid.x; }}");
    let Some(Item::Function(function)) = parse(&text).unwrap().items.pop() else { panic!("no function") };
    let [Statement::Label { name: "top", .. }, Statement::Instruction(load), Statement::Instruction(copy)] =
        &function.body.unwrap()[..]
    else {
        panic!("other statements")
    };
    assert_eq!(load.modifiers, ["shared::cta", "v2", "b32"]);
    assert_eq!(load.operands[1], Operand::Memory { base: Some("%rd1"), offset: -8 });
    assert_eq!(copy.operands[1], Operand::Name { name: "%tid.x", offset: 0 });
    assert_eq!(Literal::Integer(2).bits(crate::Type::PREDICATE), Some(1));
}

#[test]
fn an_error_names_its_line_and_function() {
    let message = refusal("/* two\nlines */ .entry k() {\r\n  add.s32 %r1 %r2;\r\n}");
    assert!(["found `%r2`", "in function: k", "line: 6"].iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn every_truncation_and_deep_nesting_end_in_an_error() {
    let text =
        format!("{HEADER}.entry k(.param .u64 .ptr .align 1 p) .maxntid 1, 2 {{ {{ call (r), f, (1e-3, é); }} }}");
    (HEADER.len() + 1..=text.len())
        .filter_map(|end| text.get(..end))
        .for_each(|start| assert!(parse(start).is_err(), "{start}"));
    assert!(refusal(&format!(".global .u8 a = {}1;", "(".repeat(100_000))).contains("nests deeper"));
    assert!(refusal(&format!(".entry k() {}", "{".repeat(100_000))).contains("nests deeper"));
}

#[test]
fn each_release_of_cuda_has_its_version() {
    let versions =
        [10_010, 11_040, 12_000, 12_060, 12_090, 13_010].map(|release| Version::of_cuda(release).to_string());
    assert_eq!(versions, ["6.4", "7.4", "8.0", "8.5", "8.8", "9.1"]);
}
