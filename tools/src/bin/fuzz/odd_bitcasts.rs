//! Spells out bit casts and loads of vectors with odd lanes, such as `<9 x i16>` to `<24 x i6>`.
//!
//! All the host's compilers get some of these wrong in the same way, so no second opinion would show it.

use std::sync::LazyLock;

use regex_lite::Regex;

static BITCAST: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^ *(%\S+) = bitcast (<[^>]*>|\w+) (.*) to (<[^>]*>|\w+)$").expect("it is valid"));
static LOAD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^ *(%\S+) = load (<[^>{]*>)(,.*)$").expect("it is valid"));

/// The lanes and their width, if `ty` is a vector of several integers that are not a machine's.
fn odd_lanes(ty: &str) -> Option<(u32, u32)> {
    let (lanes, width) = ty.strip_prefix('<')?.strip_suffix('>')?.split_once(" x i")?;
    Some((lanes.parse().ok()?, width.parse().ok()?))
        .filter(|(lanes, width)| *lanes > 1 && ![8, 16, 32, 64].contains(width))
}

/// Shifts and masks for a line that is such a cast or load. `number` keeps their names apart from other lines'.
pub fn expand(line: &str, number: usize) -> Option<String> {
    expand_cast(line, number).or_else(|| expand_load(line, number))
}

fn expand_load(line: &str, number: usize) -> Option<String> {
    let (_, [result, ty, address]) = line.contains("= load <").then(|| LOAD.captures(line))??.extract();
    let whole = odd_lanes(ty).map(|(lanes, width)| format!("i{}", lanes * width))?;
    let cast = expand_cast(&format!("{result} = bitcast {whole} %host.load{number} to {ty}"), number)?;
    Some(format!("  %host.load{number} = load {whole}{address}\n{cast}"))
}

fn expand_cast(line: &str, number: usize) -> Option<String> {
    let (_, [result, from, operand, to]) = line.contains("= bitcast ").then(|| BITCAST.captures(line))??.extract();
    let (lanes, width) = odd_lanes(from).or(odd_lanes(to))?;
    let whole = format!("i{}", lanes * width);
    let mut lines = Vec::new();
    let mut emit = |instruction: String| {
        let name = format!("%host.cast{number}.{}", lines.len());
        lines.push(format!("  {name} = {instruction}\n"));
        name
    };

    let bits = match odd_lanes(from) {
        Some((lanes, width)) => (0..lanes).fold("0".to_owned(), |bits, lane| {
            let element = emit(format!("extractelement {from} {operand}, i32 {lane}"));
            let frozen = emit(format!("freeze i{width} {element}"));
            let wide = emit(format!("zext i{width} {frozen} to {whole}"));
            let placed = emit(format!("shl {whole} {wide}, {}", lane * width));
            emit(format!("or {whole} {bits}, {placed}"))
        }),
        None => emit(format!("bitcast {from} {operand} to {whole}")),
    };
    let value = match odd_lanes(to) {
        Some((lanes, width)) => (0..lanes).fold("poison".to_owned(), |vector, lane| {
            let lowered = emit(format!("lshr {whole} {bits}, {}", lane * width));
            let element = emit(format!("trunc {whole} {lowered} to i{width}"));
            emit(format!("insertelement {to} {vector}, i{width} {element}, i32 {lane}"))
        }),
        None => emit(format!("bitcast {whole} {bits} to {to}")),
    };
    Some(format!("{}  {result} = bitcast {to} {value} to {to}", lines.concat()))
}
