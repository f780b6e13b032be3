//! All rows, indexed both ways.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Row, groups, maths, objects, work_items};
use crate::friendly::Instruction;

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let mut rows = Vec::new();
    for add in [maths::add_rows, work_items::add_rows, groups::add_rows, objects::add_rows] {
        add(&mut rows);
    }
    rows
});

type Index<K> = LazyLock<FxHashMap<K, Vec<&'static Row>>>;

fn index_by<K: Eq + std::hash::Hash>(key: fn(&'static Row) -> K) -> FxHashMap<K, Vec<&'static Row>> {
    let mut index = FxHashMap::<K, Vec<_>>::default();
    ROWS.iter().for_each(|row| index.entry(key(row)).or_default().push(row));
    index
}

/// The rows of an unmangled OpenCL C name.
pub fn rows_named(name: &str) -> impl Iterator<Item = &'static Row> + use<> {
    static BY_NAME: Index<&str> = LazyLock::new(|| index_by(|row| row.name.as_str()));
    BY_NAME.get(name).into_iter().flatten().copied()
}

/// The rows of an instruction. Where several fit, the first is the usual name and the others are aliases.
pub fn rows_of(instruction: Instruction) -> impl Iterator<Item = &'static Row> {
    static BY_INSTRUCTION: Index<Instruction> = LazyLock::new(|| index_by(|row| row.instruction));
    BY_INSTRUCTION.get(&instruction).into_iter().flatten().copied()
}
