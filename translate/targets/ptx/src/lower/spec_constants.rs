//! CUDA cannot specialise a module when it loads it, so each constant gets its value here.

use common::{Error, ErrorKind, Result};
use llvm::{Builder, Function, Module, Value};
use passes::{
    builtins::{core, name_of},
    operations::{locate, width},
};
use spirv::Op;

use super::Ptx;

fn calls_of<'c>(module: &Module<'c>, op: Op) -> Vec<Value<'c>> {
    let is_it = |function: &Function<'c>| name_of(*function).is_some_and(|name| core(&name) == Some(op));
    module.functions().filter(is_it).flat_map(Function::calls).collect()
}

pub(super) fn specialise(module: &Module<'_>, target: &Ptx) -> Result<()> {
    let wrong = |cause: String| Error::new(ErrorKind::InvalidOption, cause);
    let mut unused = target.spec_constants.clone();
    for call in calls_of(module, Op::SpecConstant) {
        let [id, default] = call.arguments().collect::<Vec<_>>()[..] else { continue };
        let (Some(id), ty) = (id.as_u32().filter(|_| default.ty() == call.ty()), call.ty()) else { continue };
        unused.retain(|given| given.id != id);
        call.replace_and_erase(match target.spec_constants.iter().rfind(|given| given.id == id) {
            None => default,
            Some(given) if ty.width() == Some(given.width) => ty.const_words(&[given.bits]),
            Some(given) => {
                let cause = format!(
                    "--spec-const gives {} bits for the id {id}, whose constant has {}",
                    given.width,
                    width(ty)
                );
                return Err(locate(wrong(cause), call));
            }
        });
    }
    for call in calls_of(module, Op::SpecConstantComposite) {
        let (ty, members) = (call.ty(), call.arguments().collect::<Vec<_>>());
        if members.len() as u64 == ty.member_count()
            && members.iter().zip(0..).all(|(it, at)| ty.member(at) == Some(it.ty()))
        {
            call.replace_and_erase(Builder::before(call).composite(ty, &members));
        }
    }
    match unused.first() {
        Some(given) => {
            Err(wrong(format!("--spec-const names the id {}, which no specialisation constant has", given.id)))
        }
        None => Ok(()),
    }
}
