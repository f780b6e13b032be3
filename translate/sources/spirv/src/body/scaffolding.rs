//! Values that were built whole, though their users most often want only a part.

use llvm::Value;
use rustc_hash::FxHashMap;
use spirv::BuiltIn;

struct BuiltinVector<'c> {
    builtin: BuiltIn,
    /// The instructions that build it, until they are found erasable.
    steps: Vec<Value<'c>>,
}

#[derive(Default)]
pub struct Scaffolding<'c> {
    /// The two members of each carry pair, and the image and sampler of each sampled image.
    pairs: FxHashMap<Value<'c>, [Value<'c>; 2]>,
    builtin_vectors: FxHashMap<Value<'c>, BuiltinVector<'c>>,
    /// Instructions to erase if they stay unused. Each comes after those that it uses.
    erasable: Vec<Value<'c>>,
}

impl<'c> Scaffolding<'c> {
    /// Those of the instructions in `erasable` that stay unused will be erased.
    pub fn add_pair(&mut self, pair: Value<'c>, members: [Value<'c>; 2], erasable: &[Value<'c>]) {
        self.pairs.insert(pair, members);
        self.erasable.extend(erasable);
    }

    pub fn member(&self, pair: Value<'c>, index: usize) -> Option<Value<'c>> {
        self.pairs.get(&pair)?.get(index).copied()
    }

    pub fn add_builtin_vector(&mut self, vector: Value<'c>, builtin: BuiltIn, steps: Vec<Value<'c>>) {
        self.builtin_vectors.insert(vector, BuiltinVector { builtin, steps });
    }

    /// The builtin that a vector was loaded from, for a caller that reads it directly. The vector becomes erasable.
    pub fn bypass_builtin_vector(&mut self, vector: Value<'c>) -> Option<BuiltIn> {
        let BuiltinVector { builtin, steps } = self.builtin_vectors.get_mut(&vector)?;
        self.erasable.append(steps);
        Some(*builtin)
    }

    pub fn erase_unused(&self) {
        self.erasable.iter().rev().filter(|value| !value.has_uses()).for_each(|value| value.erase());
    }
}
