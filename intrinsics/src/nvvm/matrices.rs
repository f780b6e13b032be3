//! The instructions that the intrinsics for tensor cores stand for.
//!
//! An intrinsic's name has the words of its instruction, in another order and without the types that follow from others.

use super::spelling::Call;

const TYPES: &[&str] =
    &["f16", "f32", "f64", "bf16", "tf32", "s32", "s8", "u8", "s4", "u4", "b1", "b16", "e4m3", "e5m2"];
const MODIFIERS: &[&str] = &["satfinite", "rn", "rz", "rm", "rp", "trans", "x1", "x2", "x4"];
const OPERATORS: &[&str] = &["xor", "and", "popc"];
const OTHERS: &[&str] =
    &["wmma", "mma", "ldmatrix", "stmatrix", "sync", "aligned", "load", "store", "stride", "a", "b", "c", "d"];
const LAYOUTS: &[&str] = &["row", "col"];

/// The words of a name.
struct Name<'a> {
    words: Vec<&'a str>,
    shape: &'a str,
    rows: usize,
    columns: usize,
}

impl<'a> Name<'a> {
    /// `None` if it has a word whose place is not known here.
    fn parse(name: &'a str) -> Option<Self> {
        let is_known = |word| [TYPES, MODIFIERS, OPERATORS, OTHERS, LAYOUTS].iter().any(|list| list.contains(word));
        let words: Vec<_> = name.split('.').collect();
        let [shape] = words.iter().filter(|word| !is_known(word)).copied().collect::<Vec<_>>()[..] else { return None };
        let mut sizes = shape.strip_prefix('m')?.split(['n', 'k']).map(|size| size.parse().ok());
        Some(Self { shape, rows: sizes.next()??, columns: sizes.next()??, words })
    }

    fn among(&self, list: &[&str]) -> Vec<&'a str> {
        self.words.iter().copied().filter(|word| list.contains(word)).collect()
    }

    fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    /// Those of D, A, B and C in `D = A * B + C`.
    fn product_types(&self) -> Option<[&'a str; 4]> {
        Some(match self.among(TYPES)[..] {
            [d, a, b, c] => [d, a, b, c],
            [d @ ("f16" | "f32"), c] => [d, "f16", "f16", c],
            ["f64"] => ["f64"; 4],
            [a @ ("bf16" | "tf32")] => ["f32", a, a, "f32"],
            [a] => ["s32", a, a, "s32"],
            [a, b] => ["s32", a, b, "s32"],
            _ => return None,
        })
    }
}

pub fn spell(call: &Call<'_>) -> Option<String> {
    let name = Name::parse(call.name)?;
    if name.has("mma") { product(&name, call.results, call.arguments.len()) } else { Some(access(&name, call)) }
}

fn product(name: &Name<'_>, results: usize, arguments: usize) -> Option<String> {
    let types @ [d, a, _, c] = name.product_types()?;
    let is_warp_wide = name.has("wmma");
    // A register holds two `half`s.
    let per_register = |ty| if ty == "f16" { 2 } else { 1 };
    let factors = arguments.checked_sub(results * per_register(d) / per_register(c))?;
    let in_a = if is_warp_wide && a == "f16" { factors / 2 } else { factors * name.rows / (name.rows + name.columns) };
    let (layouts, modifiers, operators) = (name.among(LAYOUTS), name.among(MODIFIERS), name.among(OPERATORS));
    let words = if is_warp_wide {
        let types = if a == "f16" { vec![d, c] } else { types.to_vec() };
        let (saturation, rounding) = modifiers.into_iter().partition(|word| *word == "satfinite");
        [vec!["wmma.mma"], operators, vec!["sync.aligned"], layouts, vec![name.shape], rounding, types, saturation]
            .concat()
    } else {
        [vec!["mma.sync.aligned", name.shape], layouts, modifiers, types.to_vec(), operators].concat()
    };
    let bounds = [0, results, results + in_a, results + factors, results + arguments];
    let lists: Vec<_> = bounds.windows(2).map(|pair| list(pair[0]..pair[1])).collect();
    Some(format!("{} {};", words.join("."), lists.join(", ")))
}

fn access(name: &Name<'_>, call: &Call<'_>) -> String {
    let (results, space) = (call.results, call.space().strip_prefix('.').into_iter().collect());
    let operation = name.among(&["wmma", "ldmatrix", "stmatrix", "load", "store", "a", "b", "c", "d"]);
    let place = [name.among(LAYOUTS), vec![name.shape], name.among(MODIFIERS), space].concat();
    let instruction = [operation, vec!["sync.aligned"], place, name.among(TYPES)].concat().join(".");
    let end = results + call.arguments.len() - usize::from(name.has("stride"));
    let stride = if name.has("stride") { format!(", ${end}") } else { String::new() };
    match results {
        0 => format!("{instruction} [$0], {}{stride};", list(1..end)),
        _ => format!("{instruction} {}, [${results}]{stride};", list(0..results)),
    }
}

fn list(operands: std::ops::Range<usize>) -> String {
    format!("{{{}}}", operands.map(|index| format!("${index}")).collect::<Vec<_>>().join(", "))
}
