//! An instruction has at most 65,535 words, so a longer constant is split into nested ones with the same bytes.

use common::{Features, Result};
use llvm::{Module, Type, Value, ValueKind};
use rustc_hash::FxHashSet;
use spv::limits::MOST_FIELDS;

use super::stand_in::StandIns;
use crate::{Route, edit::is_compiler_data};

pub(super) const MOST_ELEMENTS: u64 = 65_532;

pub fn splits_long(route: &Route) -> bool {
    !route.target.has(Features::LONG_CONSTANTS)
}

pub fn is_long(ty: Type<'_>) -> bool {
    ty.is_aggregate() && ty.member_count() > if ty.is_struct() { MOST_FIELDS as u64 } else { MOST_ELEMENTS }
}

pub fn split_long_constants(module: &Module<'_>, route: &Route) -> Result<()> {
    if !splits_long(route) {
        return Ok(());
    }
    let mut stand_ins = StandIns::new(module.layout(), module.layout(), true);
    for variable in module.globals() {
        let ty = variable.value_type();
        if stand_ins.is_needed(ty)?
            && !is_compiler_data(variable)
            && (ty.is_struct() && is_long(ty) || variable.initializer().is_some_and(lists_too_many))
        {
            stand_ins.apply(variable)?;
        }
    }
    Ok(())
}

fn lists_too_many(root: Value<'_>) -> bool {
    let is_list =
        |value: &Value<'_>| matches!(value.kind(), ValueKind::Array | ValueKind::Struct | ValueKind::DataArray);
    let (mut pending, mut seen) = (Vec::from_iter(Some(root).filter(is_list)), FxHashSet::default());
    while let Some(list) = pending.pop() {
        if is_long(list.ty()) {
            return true;
        }
        pending.extend(list.operands().filter(|part| is_list(part) && seen.insert(*part)));
    }
    false
}
