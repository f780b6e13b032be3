//! Which LLVM is linked in, and the calls of intrinsics whose arguments depend on that.

use crate::{Builder, Function, Place, Type, Value};

/// The major version of the LLVM that is linked in.
pub const VERSION: u32 = match u32::from_str_radix(env!("LLVM_MAJOR"), 10) {
    Ok(major) => major,
    Err(_) => panic!("the build script gives a number"),
};

/// The latest major that has a cargo feature.
pub const LATEST: u32 = 23;

/// Until LLVM 22 these took an alignment, as the argument after the pointer.
const MASKED_ACCESSES: [(&str, usize); 4] =
    [("llvm.masked.load", 1), ("llvm.masked.gather", 1), ("llvm.masked.store", 2), ("llvm.masked.scatter", 2)];

impl<'c> Value<'c> {
    /// The number of the argument that LLVM 21 has in a call of an intrinsic, and later ones do not.
    fn former_argument(self) -> Option<usize> {
        let name = (VERSION < 22).then(|| self.called_function().and_then(Function::intrinsic_name))??;
        let masked = MASKED_ACCESSES.iter().find(|row| row.0 == name).map(|row| row.1);
        masked.or(name.starts_with("llvm.lifetime.").then_some(0))
    }

    /// A call's arguments, without those that intrinsics have lost since LLVM 21.
    pub fn current_arguments(self) -> impl Iterator<Item = Self> {
        let former = self.former_argument();
        self.arguments().enumerate().filter(move |(index, _)| Some(*index) != former).map(|(_, argument)| argument)
    }

    /// The alignment that a call promises for a pointer argument.
    pub fn promised_alignment(self, argument: usize) -> Option<u64> {
        if self.former_argument() == Some(argument + 1) {
            return self.operand(argument + 1).as_u64().filter(|bytes| *bytes > 0);
        }
        self.attribute(Place::Parameter(argument), "align")?.int()
    }
}

impl<'c> Builder<'c> {
    /// Calls `llvm.lifetime.start` or `llvm.lifetime.end` for a whole variable.
    pub fn lifetime(&self, name: &str, variable: Value<'c>) -> Value<'c> {
        let size = (VERSION < 22).then(|| self.context().int(64).all_ones());
        self.intrinsic(name, &[variable.ty()], &size.into_iter().chain([variable]).collect::<Vec<_>>())
    }

    /// Calls a masked load, store, gather or scatter. `arguments` are those of LLVM 22.
    #[track_caller]
    pub fn masked(&self, name: &str, overloads: &[Type<'c>], arguments: &[Value<'c>], alignment: u32) -> Value<'c> {
        let after_pointer = MASKED_ACCESSES.iter().find(|row| row.0 == name).expect("a masked access").1;
        let mut arguments = arguments.to_vec();
        if VERSION < 22 {
            arguments.insert(after_pointer, self.context().const_i32(alignment));
            return self.intrinsic(name, overloads, &arguments);
        }
        let call = self.intrinsic(name, overloads, &arguments);
        call.add_attribute(Place::Parameter(after_pointer - 1), self.context().attribute("align", alignment.into()));
        call
    }
}
