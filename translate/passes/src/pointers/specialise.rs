//! Gives a function a copy for each combination of memories that its callers pass, so that inference can tell them apart.

use common::Result;
use llvm::{AddressSpace, Function, Global, Module, Opcode, Spir, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Route, edit::clone_function};

/// Copies may add this many instructions, and twice as many as the module has.
const FREE_INSTRUCTIONS: usize = 1 << 14;

/// How many values are looked at for one argument.
const LONGEST_SEARCH: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin<'c> {
    Unknown,
    Space(AddressSpace),
    /// Shared variables that meet in a parameter would have to share an array, in all kernels.
    Shared(Global<'c>),
}

/// It also narrows the generic pointers whose space is then known.
pub fn specialise_functions(module: &Module<'_>, _: &Route) -> Result<()> {
    let is_candidate =
        |function: &Function<'_>| function.parameters().any(is_followed) && analysis::is_closed(*function);
    let originals: FxHashMap<_, _> = module.definitions().filter(is_candidate).map(|at| (at, at)).collect();
    if originals.is_empty() {
        return Ok(());
    }
    let mut pending: Vec<_> = module.definitions().filter(|at| !originals.contains_key(at)).collect();
    let budget = FREE_INSTRUCTIONS + 2 * module.definitions().flat_map(Function::instructions).count();
    let (versions, origins, taken) = Default::default();
    let mut copies = Copies { originals, versions, origins, taken, budget };
    while let Some(function) = pending.pop() {
        pending.extend(function.instructions().filter_map(|instruction| copies.retarget(module, instruction)));
    }
    if copies.originals.iter().any(|(version, original)| version != original) {
        super::narrow(module, Spir::GENERIC);
    }
    Ok(())
}

fn is_followed(value: Value<'_>) -> bool {
    matches!(value.ty().address_space(), Some(Spir::GENERIC | Spir::LOCAL))
}

struct Copies<'c> {
    /// For each version, the function that it was copied from.
    originals: FxHashMap<Function<'c>, Function<'c>>,
    versions: FxHashMap<(Function<'c>, Vec<Origin<'c>>), Function<'c>>,
    /// Of the versions' parameters.
    origins: FxHashMap<Value<'c>, Origin<'c>>,
    /// The originals that serve as a version. Each is the first of its own.
    taken: FxHashSet<Function<'c>>,
    budget: usize,
}

impl<'c> Copies<'c> {
    /// Returns a version that is new. Any version computes the same, so past the budget the original serves.
    fn retarget(&mut self, module: &Module<'c>, call: Value<'c>) -> Option<Function<'c>> {
        let original = *self.originals.get(&call.called_function()?)?;
        let origin = |argument| if is_followed(argument) { self.origin(argument) } else { Origin::Unknown };
        let key = (original, call.arguments().map(origin).collect::<Vec<_>>());
        if let Some(version) = self.versions.get(&key) {
            call.retarget(*version);
            return None;
        }
        let version = if self.taken.insert(original) {
            original
        } else if let Some(rest) = self.budget.checked_sub(original.instructions().take(self.budget + 1).count()) {
            self.budget = rest;
            clone_function(module, original)
        } else {
            self.budget = 0;
            call.retarget(original);
            return None;
        };
        self.originals.insert(version, original);
        self.origins.extend(version.parameters().zip(key.1.iter().copied()));
        self.versions.insert(key, version);
        call.retarget(version);
        Some(version)
    }

    fn origin(&self, pointer: Value<'c>) -> Origin<'c> {
        let (mut seen, mut found, mut next) = (vec![pointer], None, 0);
        while let Some(&value) = seen.get(next) {
            next += 1;
            let sources = match value.opcode() {
                _ if !is_followed(value) => 0..0,
                Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::Freeze) => 0..1,
                Some(Opcode::Select) => 1..3,
                Some(Opcode::Phi) => 0..value.operand_count().min(LONGEST_SEARCH + 1),
                _ => 0..0,
            };
            if sources.is_empty() && !value.is_zero() && !value.is_undefined() {
                let origin = self.root(value);
                if *found.get_or_insert(origin) != origin {
                    return Origin::Unknown;
                }
            }
            for source in sources.map(|index| value.operand(index)) {
                if !seen.contains(&source) {
                    seen.push(source);
                }
            }
            if seen.len() > LONGEST_SEARCH {
                return Origin::Unknown;
            }
        }
        found.unwrap_or(Origin::Unknown)
    }

    fn root(&self, value: Value<'c>) -> Origin<'c> {
        match (self.origins.get(&value), value.as_global(), value.ty().address_space()) {
            (Some(known), ..) if is_followed(value) => *known,
            (_, Some(variable), Some(Spir::LOCAL)) => Origin::Shared(variable),
            (.., Some(space)) if space != Spir::GENERIC => Origin::Space(space),
            _ => Origin::Unknown,
        }
    }
}
