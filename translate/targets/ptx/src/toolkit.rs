//! Finding the parts of a CUDA toolkit.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use common::{Error, ErrorKind, Result};
use llvm::Module;

const USUAL_PLACES: &[&str] =
    &["/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda", "/usr/lib/nvidia-cuda-toolkit", "/usr"];

/// Where each part lies in NVIDIA's own layout, and in Debian's.
const LIBNVVM: &[&str] = &[
    "nvvm/lib64/libnvvm.so",
    "nvvm/lib64/libnvvm.so.4",
    "lib/x86_64-linux-gnu/libnvvm.so.4",
    "lib/aarch64-linux-gnu/libnvvm.so.4",
];
const LIBDEVICE: &[&str] = &["nvvm/libdevice/libdevice.10.bc", "libdevice/libdevice.10.bc"];
const PTXAS: &[&str] = &["bin/ptxas"];

/// The folders to search, in order.
pub struct Toolkit(Vec<PathBuf>);

impl Toolkit {
    /// A folder that was named is the only one searched, so that a mistake in it cannot bring in another toolkit.
    pub fn find(given: Option<&Path>) -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        if let Some(named) = given.map(Path::to_owned).or(variable("CUDA_HOME")).or(variable("CUDA_PATH")) {
            return Self(vec![named]);
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let on_path = env::split_paths(&path).filter_map(|folder| fs::canonicalize(folder.join("ptxas")).ok());
        let roots = on_path.filter_map(|ptxas| Some(ptxas.parent()?.parent()?.to_owned()));
        Self(roots.chain(variable("CONDA_PREFIX")).chain(USUAL_PLACES.iter().map(PathBuf::from)).collect())
    }

    fn part(&self, name: &str, places: &[&str], package: &str) -> Result<PathBuf> {
        let mut candidates = self.0.iter().flat_map(|root| places.iter().map(|place| root.join(place)));
        candidates.find(|path| path.is_file()).ok_or_else(|| {
            let searched: Vec<_> = self.0.iter().map(|root| root.display().to_string()).collect();
            Error::new(ErrorKind::Toolkit, format!("cannot find {name} in {}", searched.join(", "))).with_help(format!(
                "install NVIDIA's CUDA toolkit, or just conda-forge's {package}, and set CUDA_HOME to its folder"
            ))
        })
    }

    pub fn libnvvm(&self) -> Result<PathBuf> {
        self.part("libNVVM", LIBNVVM, "cuda-nvvm-impl")
    }

    pub fn libdevice(&self) -> Result<PathBuf> {
        self.part("libdevice", LIBDEVICE, "cuda-nvcc-tools")
    }

    pub fn ptxas(&self) -> Result<PathBuf> {
        self.part("ptxas", PTXAS, "cuda-nvcc-tools")
    }

    /// The bitcode of libdevice, if the module calls it.
    pub fn libdevice_for(&self, module: &Module<'_>) -> Result<Option<Vec<u8>>> {
        let Some(needed) = module.functions().find(|at| at.is_declaration() && at.name_bytes().starts_with(b"__nv_"))
        else {
            return Ok(None);
        };
        let path = self.libdevice().map_err(|error| {
            let caller = needed.users().find_map(llvm::Value::parent_function);
            caller
                .iter()
                .fold(error.at(format!("a call of {}", needed.name())), |error, at| error.in_function(at.name()))
        })?;
        let unreadable = |error| Error::new(ErrorKind::Toolkit, format!("cannot read {}: {error}", path.display()));
        fs::read(&path).map(Some).map_err(unreadable)
    }
}
