//! The flags of `llvm-ptx-rs`.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use clap::{Parser, builder::PossibleValuesParser};

use super::{
    shared::{FP_CONTRACT, SharedFlags, one_of},
    spec_constants,
};
use crate::{
    FpContract,
    ptx::{Architecture, Backend, Dialect, Emit, Options},
};

#[derive(Parser)]
#[command(args_override_self = true)]
pub struct PtxFlags {
    /// The GPUs to compile for, from sm_75 to sm_121
    #[arg(long, value_name = "sm_XX", required = true)]
    arch: Option<Architecture>,

    /// What to write; nvvm-ir needs no toolkit, and cubin needs ptxas
    #[arg(long, value_name = "WHAT", default_value = "ptx",
        value_parser = one_of(&[("ptx", Emit::Ptx), ("cubin", Emit::Cubin), ("nvvm-ir", Emit::NvvmIr)]))]
    emit: Emit,

    /// The code generator: NVIDIA's, or the built-in one [default: libnvvm if a toolkit has it and it succeeds]
    #[arg(long, value_parser = one_of(&[("libnvvm", Backend::LibNvvm), ("llvm", Backend::Llvm)]))]
    backend: Option<Backend>,

    /// The dialect of NVVM IR [default: typed before sm_100, then opaque]
    #[arg(long, value_parser = one_of(&[("typed", Dialect::Typed), ("opaque", Dialect::Opaque)]))]
    dialect: Option<Dialect>,

    /// Whether floating-point operations may be fused: as the IR says, never, or always
    #[arg(long, value_name = "MODE", default_value = "on", value_parser = one_of(FP_CONTRACT))]
    fp_contract: FpContract,

    /// Divide floats and take their square roots approximately
    #[arg(long)]
    approximate: bool,

    /// Flush subnormal floats to zero
    #[arg(long)]
    flush_subnormals: bool,

    /// Values for specialisation constants, such as "3:i32:42 4:f32:2.5"; 0x gives a bit pattern
    #[arg(long, value_name = "ID:TYPE:VALUE ...")]
    spec_const: Vec<String>,

    /// The folder of a CUDA toolkit [default: CUDA_HOME, CUDA_PATH, or one of the usual places]
    #[arg(long, value_name = "FOLDER", global = true)]
    pub toolkit: Option<PathBuf>,

    /// How long the code generator or ptxas may run; 0 is no limit [default: 600]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<u64>,

    /// Print the IR to standard error after each of these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = PossibleValuesParser::new(to_ptx::pass_names()))]
    print_after: Vec<String>,

    #[command(flatten)]
    shared: SharedFlags,
}

impl PtxFlags {
    pub fn options(&self) -> Result<Options> {
        let mut options = Options::new(self.arch.context("--arch is required")?);
        options.emit = self.emit;
        options.backend = self.backend;
        options.dialect = self.dialect;
        options.fp_contract = self.fp_contract;
        options.approximate = self.approximate;
        options.flush_subnormals = self.flush_subnormals;
        options.print_after.clone_from(&self.print_after);
        options.spec_constants = spec_constants::parse(&self.spec_const.join(" "))?;
        options.toolkit.clone_from(&self.toolkit);
        options.time_limit = self.time_limit.map_or(options.time_limit, Duration::from_secs);
        options.linking.keep = self.shared.keep();
        options.verify = !self.shared.no_verify;
        options.containment = self.shared.containment();
        Ok(options)
    }
}
