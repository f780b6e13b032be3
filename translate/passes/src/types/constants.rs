//! Constants, and the variables that they initialise.

use common::{Error, ErrorKind, Result};
use llvm::{Builder, Global, Module, Value, ValueKind};
use rustc_hash::FxHashSet;

use super::{
    legality::Types,
    limbs,
    rewriter::{Parts, Rewriter},
};
use crate::edit::{has_parts, replace_variables};

const DEEPEST_CONSTANT: u32 = 512;

/// Gives each variable its stored type, and a legal initialiser.
pub fn rewrite_globals<'c>(module: &Module<'c>, types: &Types<'c>) -> Result<()> {
    let all = has_illegal_expression(module, types);
    let globals: Vec<_> = module.globals().filter(|global| all || !types.is_storable(global.value_type())).collect();
    let mut replaced = Vec::new();
    let mut outcome = Ok(());
    // One builder serves all initialisers, so that what they share is rewritten once.
    Builder::fold(module.context(), |builder| {
        let rewriter = Rewriter::new(types, builder, None);
        outcome = globals.into_iter().try_for_each(|global| {
            let successor = rewriter.global(module, global).map_err(|error| error.at(*global))?;
            replaced.extend(successor.map(|successor| (global, *successor)));
            Ok(())
        });
        None
    });
    outcome?;
    // Last, since this destroys constants that the rewriter holds.
    replaced.iter().for_each(|(global, successor)| successor.take_name(**global));
    replace_variables(module, &replaced)
}

fn has_illegal_expression<'c>(module: &Module<'c>, types: &Types<'c>) -> bool {
    let mut pending: Vec<_> =
        module.globals().filter_map(Global::initializer).filter(|top| has_parts(top.kind())).collect();
    let mut seen = FxHashSet::default();
    while let Some(constant) = pending.pop() {
        if constant.kind() == ValueKind::Expression && !types.accepts(constant) {
            return true;
        }
        pending.extend(constant.operands().filter(|operand| has_parts(operand.kind()) && seen.insert(*operand)));
    }
    false
}

impl<'c> Rewriter<'_, 'c> {
    /// Rewrites a variable, and gives the one to replace it if its type changes.
    fn global(&self, module: &Module<'c>, global: Global<'c>) -> Result<Option<Global<'c>>> {
        let ty = global.value_type();
        self.types.check_fixed(ty)?;
        let initializer = global.initializer().map(|initializer| self.encoded(initializer)).transpose()?;
        if initializer.is_some_and(|initializer| !initializer.is_constant()) {
            return Err(not_constant());
        }
        let stored = self.types.stored(ty);
        let successor = (stored != ty).then(|| {
            let successor = module.add_global("", stored, global.address_space());
            successor.copy_properties_from(*global);
            successor.set_read_only(global.is_read_only());
            let alignment = self.types.layout.alignment(ty);
            if global.alignment() == 0 && alignment != self.types.layout.alignment(stored) {
                successor.set_alignment(alignment);
            }
            successor
        });
        if let Some(initializer) = initializer {
            successor.unwrap_or(global).set_initializer(initializer);
        }
        Ok(successor)
    }

    pub fn constant(&self, constant: Value<'c>) -> Result<Parts<'c>> {
        let ty = constant.ty();
        if self.types.is_legal(ty) && !has_parts(constant.kind()) {
            return Ok([constant].into());
        }
        self.types.check_splittable(ty)?;
        if self.depth.replace(self.depth.get() + 1) == DEEPEST_CONSTANT {
            let cause = format!("constants are nested more deeply than the limit of {DEEPEST_CONSTANT}");
            return Err(Error::new(ErrorKind::Limit, cause).with_help("compute the value in a function"));
        }
        let parts = self.split_constant(constant)?;
        self.depth.set(self.depth.get() - 1);
        if parts.iter().all(|part| part.is_constant()) {
            self.known.borrow_mut().insert(constant, parts.clone());
        } else if self.helpers.is_none() {
            return Err(not_constant());
        }
        Ok(parts)
    }

    fn split_constant(&self, constant: Value<'c>) -> Result<Parts<'c>> {
        let ty = constant.ty();
        if constant.kind() == ValueKind::Expression {
            let mut stays = self.types.accepts(constant);
            for operand in constant.operands() {
                stays = stays && self.single(operand)? == operand;
            }
            return if stays { Ok([constant].into()) } else { self.lower(constant) };
        }
        if let Some(width) = ty.width() {
            // `undef` becomes zero, since the spare bits must be clear.
            let (words, limb) = (constant.words().unwrap_or_default(), self.types.part_type(ty));
            let word = |index| words.get(index).copied().unwrap_or(0);
            return Ok((0..limbs::count(width)).map(|index| limb.const_int(word(index))).collect());
        }
        if ty.is_aggregate() && (constant.is_undefined() || constant.is_zero()) {
            return Ok([self.encoded(constant)?].into());
        }
        let members = (0..ty.member_count()).filter_map(|index| constant.member(index));
        if self.types.is_legal(ty) {
            let members = members.map(|member| self.single(member)).collect::<Result<Vec<_>>>()?;
            Ok([self.builder.composite(ty, &members)].into())
        } else if ty.is_vector() {
            let lanes = members.map(|member| self.parts(member)).collect::<Result<Vec<_>>>()?;
            Ok(lanes.concat().into())
        } else {
            let members = members.map(|member| self.encoded(member)).collect::<Result<Vec<_>>>()?;
            Ok([self.stored_aggregate(ty, &members)].into())
        }
    }
}

fn not_constant() -> Error {
    Error::unsupported("an initialiser computes with an address in a type that the target lacks")
        .with_help("keep the address in a pointer, or in an integer of the same width")
}
