//! Finds the bundle's entry for a kernel of the program.

use std::{borrow::Cow, collections::HashMap};

use kernels_device::abi::{IN_PROGRAM, Signature};

use crate::{
    Error, Result,
    bundle::{Bundle, Entry, FIRST_ABI},
};

pub struct Entries {
    pub all: Vec<Entry>,
    /// Two releases of a crate give one path twice. In the first ABI a kernel has only its own name.
    by_path: HashMap<String, Vec<usize>>,
    pub is_first_abi: bool,
}

/// glam puts each type in a module that is named after the target's SIMD, so those modules are left out.
fn portable(path: &str) -> Cow<'_, str> {
    if !path.contains("glam::") {
        return path.into();
    }
    let shorten = |part: &str| match part.strip_prefix("glam::").and_then(|rest| rest.rsplit_once("::")) {
        Some((_, name)) => format!("glam::{name}"),
        None => part.to_owned(),
    };
    path.split_inclusive(['<', '(', '[', ' ']).map(shorten).collect::<String>().into()
}

fn generic_arguments(path: &str) -> &str {
    path.find('<').map_or("", |start| &path[start..])
}

impl Entries {
    pub fn new(bundle: &Bundle) -> Self {
        let (mut by_path, is_first_abi) = (HashMap::<_, Vec<_>>::new(), bundle.abi == FIRST_ABI);
        for (index, entry) in bundle.kernels.iter().enumerate() {
            by_path
                .entry(portable(if is_first_abi { &entry.name } else { &entry.path }).into())
                .or_default()
                .push(index);
        }
        Self { all: bundle.kernels.clone(), by_path, is_first_abi }
    }

    /// The entry's position. Its parameters are laid out as the signature's are.
    pub fn find(&self, signature: &Signature) -> Result<usize> {
        let (path, name) = ((signature.path)(), (signature.name)());
        let found = match signature.release {
            _ if self.is_first_abi => self.by_path.get(name).map(|all| all[0]),
            IN_PROGRAM => self.with_same_source(signature),
            _ => self.with_same_path(signature),
        };
        let index = found.ok_or_else(|| Self::absence(path))?;
        let (ours, theirs) = (&signature.shapes[..signature.count], &self.all[index].layouts);
        match (0..=ours.len()).find(|at| ours.get(*at).map(|shape| &shape.layout) != theirs.get(*at)) {
            None => Ok(index),
            Some(at) => Err(Error::Bundle(format!(
                "host and bundle disagree on the type or layout of parameter {} of `{name}`: \
                 build both from one source, with the same rustc and features",
                at + 1
            ))),
        }
    }

    /// A bundle that is read at run time may have an edited kernel, or an unchanged one of another release.
    fn with_same_path(&self, signature: &Signature) -> Option<usize> {
        let candidates = || self.by_path.get(&*portable((signature.path)())).into_iter().flatten().copied();
        let of_release = candidates().find(|index| self.all[*index].release == signature.release);
        of_release.or_else(|| candidates().find(|index| self.all[*index].source == signature.source))
    }

    /// A package's program or test may include the kernels' file as a module of its own, which gives them other paths.
    fn with_same_source(&self, signature: &Signature) -> Option<usize> {
        let path = (signature.path)();
        let is_same = |entry: &Entry| {
            entry.source == signature.source && generic_arguments(&entry.path) == generic_arguments(path)
        };
        let mut same: Vec<usize> = (0..self.all.len()).filter(|index| is_same(&self.all[*index])).collect();
        // One macro can give several modules the same tokens.
        let common_end = |index: &usize| {
            self.all[*index].path.rsplit("::").zip(path.rsplit("::")).take_while(|(one, other)| one == other).count()
        };
        let longest = same.iter().map(common_end).max();
        same.retain(|index| Some(common_end(index)) == longest);
        same.first().copied().filter(|_| same.len() == 1)
    }

    fn absence(path: &str) -> Error {
        let advice = match generic_arguments(path) {
            "" => "a kernel must be in the package's library, or in a crate that the library depends on".to_owned(),
            arguments => {
                let kernel = &path[..path.len() - arguments.len()];
                format!("add `instances!({kernel}::{arguments});` to the library, where its own name is `crate`")
            }
        };
        Error::Bundle(format!("the bundle has no kernel `{path}`: {advice}"))
    }
}

#[cfg(test)]
mod tests {
    use super::portable;

    #[test]
    fn only_the_modules_of_glam_are_dropped() {
        let path = "app::k<glam::f32::sse2::vec4::Vec4, (myglam::a::B, [glam::u32::uvec2::UVec2; 2])>";
        assert_eq!(portable(path), "app::k<glam::Vec4, (myglam::a::B, [glam::UVec2; 2])>");
    }
}
