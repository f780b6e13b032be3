//! Which PTX a GPU and its driver can take.

use super::Version;
use crate::bundle::Bundle;

/// `cargo kernels` compiles for nothing older.
pub const OLDEST_ARCHITECTURE: u64 = 75;

/// The first release left the toolkit's version in the text, as any does that has no `ptxas` to ask for the lowest.
const REBUILD: &str = ", or build again with the latest cargo-kernels and a toolkit that has ptxas";

/// One of a bundle's texts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ptx {
    architecture: u64,
    /// Zero if the text has no `.version`, which leaves the driver to judge it.
    version: Version,
}

impl Ptx {
    /// The oldest architecture came with this version, and most kernels for it need no later one.
    pub const USUAL: Self = Self { architecture: OLDEST_ARCHITECTURE, version: Version::new(6, 3) };

    pub fn new(architecture: u64, text: &[u8]) -> Self {
        let mut lines = text.split(|byte| *byte == b'\n');
        let rest = lines.find_map(|line| line.trim_ascii_start().strip_prefix(b".version"));
        let version = rest.and_then(|rest| Version::parse(str::from_utf8(rest).ok()?.split_whitespace().next()?));
        Self { architecture, version: version.unwrap_or_default() }
    }

    pub fn all_in(bundle: &Bundle) -> Vec<Self> {
        bundle.ptx.iter().map(|&(architecture, text)| Self::new(architecture, text)).collect()
    }

    /// The first release of CUDA whose driver reads it.
    fn first_cuda(self) -> Version {
        match self.version {
            Version { major: 0..6, .. } | Version { major: 6, minor: 0..3 } => Version::default(),
            Version { major: 6, minor } => Version::new(10, minor - 3),
            Version { major: 8, minor: minor @ 6.. } => Version::new(12, minor.saturating_add(1)),
            Version { major, minor } => Version::new(major.saturating_add(4), minor),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Abilities {
    /// 90 for compute capability 9.0.
    pub architecture: u64,
    /// The latest release of CUDA that the driver serves.
    pub driver: Version,
}

impl Abilities {
    pub fn obstacle_to_all(self) -> Option<String> {
        let own = self.architecture;
        (own < OLDEST_ARCHITECTURE)
            .then(|| format!("it is sm_{own}, and kernels need sm_{OLDEST_ARCHITECTURE} or later"))
    }

    /// The position of the text to load, or else the obstacle. A driver compiles PTX for any later architecture.
    pub fn choose(self, texts: &[Ptx]) -> Result<usize, String> {
        if let Some(obstacle) = self.obstacle_to_all() {
            return Err(obstacle);
        }
        let Self { architecture: own, driver } = self;
        let fitting = || texts.iter().enumerate().filter(|(_, ptx)| ptx.architecture <= own);
        let readable = fitting().filter(|(_, ptx)| ptx.first_cuda() <= driver);
        if let Some((position, _)) = readable.max_by_key(|(_, ptx)| ptx.architecture) {
            return Ok(position);
        }
        if let Some((_, ptx)) = fitting().min_by_key(|(_, ptx)| ptx.version) {
            let other_way = if Ptx::USUAL.first_cuda() <= driver { REBUILD } else { "" };
            return Err(format!(
                "its driver is for CUDA {driver}, and PTX {} needs CUDA {}: update the driver{other_way}",
                ptx.version,
                ptx.first_cuda()
            ));
        }
        // The GPU's own architecture may be one that `--arch` does not know, but the oldest always serves.
        Err(match texts.iter().map(|ptx| ptx.architecture).min() {
            Some(oldest) => format!(
                "it is sm_{own}, and the bundle's PTX needs sm_{oldest} or later: \
                 build with `--arch sm_{OLDEST_ARCHITECTURE}`"
            ),
            None => "it takes PTX, and the bundle has none: build with `--target spirv,ptx`".into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ptx(architecture: u64, version: &str) -> Ptx {
        Ptx::new(architecture, format!("// .version 1.0\n\n.version {version} // ISA\r\n.target sm_75\n").as_bytes())
    }

    fn gpu(architecture: u64, driver: &str) -> Abilities {
        Abilities { architecture, driver: Version::parse(driver).unwrap() }
    }

    #[test]
    fn each_version_of_ptx_has_its_release_of_cuda() {
        let older = [("6.3", "10.0"), ("6.5", "10.2"), ("7.0", "11.0"), ("7.8", "11.8"), ("8.0", "12.0")];
        let newer = [("8.5", "12.5"), ("8.6", "12.7"), ("8.7", "12.8"), ("8.8", "12.9"), ("9.2", "13.2")];
        for (version, cuda) in older.into_iter().chain(newer) {
            assert_eq!(ptx(75, version).first_cuda().to_string(), cuda);
        }
    }

    #[test]
    fn the_latest_architecture_that_the_driver_reads_is_chosen() {
        let texts = [ptx(80, "8.0"), ptx(120, "8.7"), ptx(75, "8.0"), ptx(100, "8.6")];
        assert_eq!(gpu(75, "12.0").choose(&texts), Ok(2));
        assert_eq!(gpu(89, "12.0").choose(&texts), Ok(0));
        assert_eq!(gpu(120, "12.8").choose(&texts), Ok(1));
        assert_eq!(gpu(120, "12.7").choose(&texts), Ok(3));
        assert_eq!(gpu(75, "10.0").choose(&[Ptx::new(75, b"no version")]), Ok(0));
    }

    #[test]
    fn each_refusal_has_its_own_reason() {
        let reason = |gpu: Abilities, texts: &[Ptx]| gpu.choose(texts).unwrap_err();
        for texts in [&[][..], &[ptx(75, "8.8")]] {
            assert_eq!(reason(gpu(61, "12.4"), texts), "it is sm_61, and kernels need sm_75 or later");
        }
        assert!(reason(gpu(86, "12.4"), &[]).contains("the bundle has none"));
        assert_eq!(
            reason(gpu(86, "12.4"), &[ptx(120, "8.8"), ptx(90, "8.8")]),
            "it is sm_86, and the bundle's PTX needs sm_90 or later: build with `--arch sm_75`"
        );
        assert_eq!(
            reason(gpu(86, "12.4"), &[ptx(75, "8.8"), ptx(90, "8.0")]),
            "its driver is for CUDA 12.4, and PTX 8.8 needs CUDA 12.9: \
             update the driver, or build again with the latest cargo-kernels and a toolkit that has ptxas"
        );
        assert!(reason(gpu(75, "9.2"), &[ptx(75, "8.0")]).ends_with("needs CUDA 12.0: update the driver"));
    }
}
