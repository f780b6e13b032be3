//! A report on what is installed.

#![allow(unsafe_code)]

use std::{
    ffi::{CStr, c_int},
    fmt::{self, Write},
    path::Path,
    process::Command,
    time::Duration,
};

use common::{Error, Result};
use isolate::child;
use ptx_text::Version;

use crate::{Architecture, generate::libnvvm::Library, print::FIRST_WITH_OPAQUE_POINTERS, toolkit::Toolkit};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// What [`doctor`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The findings, and how to get what is missing, for a person to read.
    pub report: String,
    /// Whether libNVVM, libdevice and `ptxas` are all there. Compiling needs no driver and no GPU.
    pub has_toolkit: bool,
    /// The architecture of each GPU, in the driver's order.
    pub gpus: Vec<Architecture>,
}

/// Looks at the toolkit in this folder, or else at the default one, and at the driver and the GPUs.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::ptx;
///
/// let diagnosis = ptx::doctor(None);
/// assert!(diagnosis.report.contains("default back end"));
///
/// // Machine code for the first GPU if it can be had, and otherwise PTX that any of them takes.
/// let mut options = ptx::Options::new("sm_75".parse()?);
/// if let (true, Some(&gpu)) = (diagnosis.has_toolkit, diagnosis.gpus.first()) {
///     options.architecture = gpu;
///     options.emit = ptx::Emit::Cubin;
/// }
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
pub fn doctor(toolkit: Option<&Path>) -> Diagnosis {
    let toolkit = Toolkit::find(toolkit);
    let ptxas = Ptxas::of(&toolkit);
    let release = ptxas.as_ref().ok().map(|found| found.release);
    let parts = [
        ("libNVVM", libnvvm(&toolkit)),
        ("libdevice", toolkit.libdevice().map(|path| path.display().to_string())),
        ("ptxas", ptxas.map(|found| found.description)),
    ];
    let has_toolkit = parts.iter().all(|part| part.1.is_ok());
    let default = if toolkit.libnvvm().is_ok() { "libnvvm" } else { "llvm" };
    let backend = format!("{default}\n  --backend llvm is built in, and takes {}", listed(Architecture::all()));
    let driver = Driver::find().map_err(|error| {
        error.with_help("to run kernels, install NVIDIA's driver and check it with nvidia-smi; compiling needs neither")
    });
    let gpus = driver.as_ref().map(Driver::architectures).unwrap_or_default();
    let versions = driver.as_ref().ok().and_then(|driver| compare_versions(driver.reads(), release, &gpus));
    let driver = driver.map(|driver| driver.to_string());
    let findings = parts.into_iter().chain([("default back end", Ok(backend)), ("driver", driver)]);
    let mut report = String::new();
    for (name, finding) in findings.chain(versions.map(|text| ("PTX versions", Ok(text)))) {
        let _ = writeln!(report, "{name}: {}", finding.unwrap_or_else(|error| format!("MISSING: {error}")));
    }
    Diagnosis { report, has_toolkit, gpus }
}

/// Whether the driver reads what is written here. `ptxas` may be missing, or of an unknown release.
fn compare_versions(reads: Version, ptxas: Option<Option<Version>>, gpus: &[Architecture]) -> Option<String> {
    if let Some(gpu) = gpus.iter().find(|gpu| gpu.first_ptx_version() > reads) {
        let first = gpu.first_ptx_version();
        return Some(format!("MISMATCH: {gpu} needs PTX {first}; update the driver, or pass an earlier --arch"));
    }
    let Some(release) = ptxas else {
        return Some(format!(
            "without ptxas, PTX keeps its generator's version, which may be later than the driver's {reads}; install ptxas"
        ));
    };
    let release = release?;
    let writes = Version::of_cuda(release.major * 1000 + release.minor * 10);
    Some(match writes <= reads {
        true => format!("the driver reads all that the toolkit writes, up to {writes}"),
        false => format!(
            "the toolkit writes up to {writes}, and the driver reads up to {reads}\n  \
            each module states the lowest version that it needs; for one that needs more, update the driver"
        ),
    })
}

fn listed(architectures: impl IntoIterator<Item = Architecture>) -> String {
    let names: Vec<_> = architectures.into_iter().map(|architecture| architecture.to_string()).collect();
    if names.is_empty() { "none".into() } else { names.join(" ") }
}

fn libnvvm(toolkit: &Toolkit) -> Result<String> {
    let path = toolkit.libnvvm()?;
    let text = child::run("libNVVM", TIME_LIMIT, || {
        let library = Library::open(&path)?;
        let [major, minor] = library.ir_version()?;
        let served = Architecture::all().into_iter().filter_map(|at| Some((at, library.llvm_version(at)?)));
        let (typed, opaque): (Vec<_>, Vec<_>) = served.partition(|row| row.1 < FIRST_WITH_OPAQUE_POINTERS);
        let [typed, opaque] = [typed, opaque].map(|rows| listed(rows.into_iter().map(|row| row.0)));
        Ok(format!("NVVM IR {major}.{minor}\n  typed dialect: {typed}\n  opaque dialect: {opaque}").into_bytes())
    })?;
    Ok(format!("{}, {}", path.display(), String::from_utf8_lossy(&text)))
}

struct Ptxas {
    description: String,
    release: Option<Version>,
}

impl Ptxas {
    fn of(toolkit: &Toolkit) -> Result<Self> {
        let path = toolkit.ptxas()?;
        let output = Command::new(&path).arg("--version").output();
        let output = output.map_err(|error| Error::invalid(format!("cannot run {}: {error}", path.display())))?;
        let text = String::from_utf8_lossy(&output.stdout);
        let release = text.split(", ").find_map(|part| Version::parse(part.strip_prefix("release ")?));
        let words = release.map_or("of an unknown release".into(), |release| format!("release {release}"));
        Ok(Self { description: format!("{}, {words}", path.display()), release })
    }
}

struct Driver {
    /// 12090 for CUDA 12.9.
    cuda: u32,
    gpus: Vec<Gpu>,
}

struct Gpu {
    architecture: String,
    name: String,
}

impl Driver {
    fn find() -> Result<Self> {
        let bytes = child::run("the CUDA driver", TIME_LIMIT, ask_driver)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines();
        let cuda = lines.next().and_then(|number| number.parse().ok()).unwrap_or(0);
        let gpus = lines.filter_map(|line| line.split_once(' '));
        let gpus = gpus.map(|(architecture, name)| Gpu { architecture: architecture.into(), name: name.into() });
        Ok(Self { cuda, gpus: gpus.collect() })
    }

    fn reads(&self) -> Version {
        Version::of_cuda(self.cuda)
    }

    fn architectures(&self) -> Vec<Architecture> {
        self.gpus.iter().filter_map(|gpu| gpu.architecture.parse().ok()).collect()
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CUDA {}.{}, which reads PTX up to {}", self.cuda / 1000, self.cuda % 1000 / 10, self.reads())?;
        for (index, Gpu { architecture, name }) in self.gpus.iter().enumerate() {
            write!(f, "\n  GPU {index}: {name}, {architecture}")?;
        }
        Ok(())
    }
}

/// Runs in the child. The first line is the driver's version, and each other a GPU's architecture and name.
///
/// It does not use `kernels-drivers`, since cudarc's features would be forced on every dependent of the library.
fn ask_driver() -> std::result::Result<Vec<u8>, String> {
    const MAJOR_CAPABILITY: c_int = 75;
    const MINOR_CAPABILITY: c_int = 76;
    // SAFETY: whatever loading it does, it does to a child process.
    let library = unsafe { libloading::Library::new("libcuda.so.1") }.map_err(|error| error.to_string())?;
    macro_rules! call {
        ($name:ident($($argument:expr => $ty:ty),*)) => {
            // SAFETY: the types are those of cuda.h, and each pointer is to something live of the size given.
            match unsafe {
                let function = library.get::<unsafe extern "C" fn($($ty),*) -> c_int>(stringify!($name).as_bytes());
                function.map_err(|error| error.to_string())?($($argument),*)
            } {
                0 => {}
                status => return Err(format!("{} gives error {status}", stringify!($name))),
            }
        };
    }
    let (mut version, mut count) = (0, 0);
    call!(cuDriverGetVersion(&mut version => *mut c_int));
    call!(cuInit(0 => c_int));
    call!(cuDeviceGetCount(&mut count => *mut c_int));
    let mut text = version.to_string();
    for index in 0..count {
        let (mut device, mut name, mut major, mut minor) = (0, [0u8; 256], 0, 0);
        call!(cuDeviceGet(&mut device => *mut c_int, index => c_int));
        call!(cuDeviceGetName(name.as_mut_ptr() => *mut u8, 255 => c_int, device => c_int));
        call!(cuDeviceGetAttribute(&mut major => *mut c_int, MAJOR_CAPABILITY => c_int, device => c_int));
        call!(cuDeviceGetAttribute(&mut minor => *mut c_int, MINOR_CAPABILITY => c_int, device => c_int));
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy();
        let _ = write!(text, "\nsm_{major}{minor} {name}");
    }
    std::mem::forget(library);
    Ok(text.into_bytes())
}
