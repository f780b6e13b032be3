//! The modules that a run starts from, and the case that each number stands for.

use std::{
    cell::OnceCell,
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use llvm_spirv_rs::{DebugSet, Encoding, Options, recode_spirv, to_spirv};
use mutate::Draft;
use walkdir::WalkDir;

use crate::Arguments;

/// Larger modules take long, and have nothing that small ones lack.
const MOST_BYTES: usize = 32 << 10;

fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let entries =
        paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()).collect::<Result<Vec<_>, _>>()?;
    Ok(entries.into_iter().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect())
}

/// The binaries that a file gives. IR is translated without extensions and with all, and so in two debug sets.
fn binaries(path: &Path) -> Result<Vec<Vec<u8>>> {
    let mut extended = Options::default();
    extended.extensions.apply("+all")?;
    (extended.debug_set, extended.auxiliary_data) = (DebugSet::Shader200, true);
    Ok(match path.extension().and_then(|extension| extension.to_str()) {
        Some("spv" | "spvasm" | "spt") => recode_spirv(&fs::read(path)?, Encoding::Binary).into_iter().collect(),
        Some("ll" | "bc") => {
            let ir = fs::read(path)?;
            [Options::default(), extended].iter().flat_map(|it| to_spirv(&ir, Encoding::Binary, it)).collect()
        }
        _ => Vec::new(),
    })
}

/// Each small module once, in a fixed order.
fn modules(paths: &[PathBuf]) -> Result<Vec<spv::Module>> {
    let mut all = files(paths)?.iter().map(|path| binaries(path)).collect::<Result<Vec<_>>>()?.concat();
    all.retain(|binary| binary.len() <= MOST_BYTES);
    all.sort();
    all.dedup();
    ensure!(!all.is_empty(), "there is no module of up to {MOST_BYTES} bytes to start from");
    Ok(all.iter().map(|binary| spv::Module::from_bytes(binary)).collect::<Result<_, _>>()?)
}

/// Writes seeds for the libFuzzer targets of these names.
pub fn export(paths: &[PathBuf], folder: &Path) -> Result<()> {
    for (index, module) in modules(paths)?.iter().enumerate() {
        let forms = [
            ("words", "spv", Ok(module.to_bytes())),
            ("assembly", "spvasm", module.disassemble().map(String::into_bytes)),
            ("spt", "spt", module.to_spt().map(String::into_bytes)),
        ];
        for (target, extension, bytes) in forms {
            fs::create_dir_all(folder.join(target))?;
            bytes
                .into_iter()
                .try_for_each(|bytes| fs::write(folder.join(format!("{target}/{index}.{extension}")), bytes))?;
        }
    }
    Ok(())
}

pub enum Cases {
    Mutants(Vec<(spv::Module, OnceCell<Draft>)>, Range<u64>),
    Replays(Vec<PathBuf>),
}

impl Cases {
    pub fn new(arguments: &Arguments) -> Result<Self> {
        if arguments.replay {
            return files(&arguments.modules).map(Self::Replays);
        }
        let modules = modules(&arguments.modules)?.into_iter().map(|module| (module, OnceCell::new()));
        Ok(Self::Mutants(modules.collect(), arguments.numbers()))
    }

    pub fn numbers(&self) -> Range<u64> {
        match self {
            Self::Mutants(_, numbers) => numbers.clone(),
            Self::Replays(files) => 0..files.len() as u64,
        }
    }

    pub fn binary(&self, number: u64) -> Result<Vec<u8>> {
        let modules = match self {
            Self::Mutants(modules, _) => modules,
            Self::Replays(files) => return Ok(fs::read(&files[number as usize])?),
        };
        let mut rng = fastrand::Rng::with_seed(number);
        let [original, donor] = [(); 2].map(|()| {
            let (module, draft) = &modules[rng.usize(..modules.len())];
            draft.get_or_init(|| Draft::new(module))
        });
        let mut draft = original.clone();
        mutate::mutate(&mut draft, donor, &mut rng);
        Ok(draft.to_bytes())
    }

    /// The file that has the case, which is written if need be.
    pub fn save(&self, number: u64, folder: &Path) -> Result<PathBuf> {
        if let Self::Replays(files) = self {
            return Ok(files[number as usize].clone());
        }
        let path = folder.join(format!("{number}.spv"));
        fs::write(&path, self.binary(number)?)?;
        Ok(path)
    }
}
