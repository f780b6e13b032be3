//! Assembles PTX with `ptxas`, and checks that the cubin's initial data is what our PTX reader finds in the text.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex};
use ptx_text::{Address, Item, Linkage, Space, Variable};

const ADDRESS_BYTES: usize = 8;

/// Assembles PTX for its own target with the `ptxas` of CUDA_HOME, and compares each variable's initial bytes and
/// addresses in the cubin with those in the text. `ptxas` reads some literals in its own way.
#[derive(Parser)]
struct Arguments {
    ptx: PathBuf,
    /// More arguments for ptxas
    #[arg(last = true)]
    flags: Vec<String>,
}

struct Relocation {
    symbol: String,
    /// `None` if it stands in the data.
    addend: Option<i64>,
}

struct Cubin<'a> {
    file: object::File<'a>,
    symbols: HashMap<&'a str, object::Symbol<'a, 'a>>,
    relocations: HashMap<SectionIndex, BTreeMap<u64, Relocation>>,
    functions: HashSet<&'a str>,
}

impl<'a> Cubin<'a> {
    fn check(&self, variable: &Variable<'_>) -> Result<()> {
        // ptxas drops what nothing uses.
        let Some(symbol) = self.symbols.get(variable.name) else { return Ok(()) };
        ensure!(symbol.size() == variable.size, "it has {} bytes, not {}", symbol.size(), variable.size);
        let section = self.file.section_by_index(symbol.section_index().context("it is in no section")?)?;
        let mut actual = section.data_range(symbol.address(), symbol.size())?.unwrap_or_default().to_vec();
        let mut expected = variable.data.bytes.clone();
        let length = actual.len().max(expected.len());
        [&mut actual, &mut expected].into_iter().for_each(|bytes| bytes.resize(length, 0));

        let in_variable = self.relocations[&section.index()].range(symbol.address()..symbol.address() + symbol.size());
        let mut relocations: BTreeMap<_, _> =
            in_variable.map(|(at, it)| ((at - symbol.address()) as usize, it)).collect();
        for address in &variable.data.addresses {
            let place = address.place as usize..address.place as usize + ADDRESS_BYTES;
            let stored = i64::from_le_bytes(actual[place.clone()].try_into()?);
            let parts: Vec<_> = place.clone().filter_map(|byte| relocations.remove(&byte)).collect();
            self.check_address(address, stored, &parts)
                .with_context(|| format!("the address at byte {}", place.start))?;
            actual[place].fill(0);
        }
        if let Some((byte, relocation)) = relocations.first_key_value() {
            bail!("byte {byte} holds the address of {}", relocation.symbol);
        }
        match actual.iter().zip(&expected).position(|(one, other)| one != other) {
            Some(byte) => bail!("byte {byte} is {}, not {}", actual[byte], expected[byte]),
            None => Ok(()),
        }
    }

    /// An address has one relocation, or one for each byte. One in constant memory has none, since ptxas knows it. Nor
    /// has a function that ptxas has copied into a kernel, as `$KERNEL$FUNCTION`.
    fn check_address(&self, address: &Address<'_>, stored: i64, parts: &[&Relocation]) -> Result<()> {
        // ptxas copies a function into each kernel, and numbers the copies in its own way.
        if self.functions.contains(address.symbol) {
            return Ok(());
        }
        if parts.is_empty() {
            let copy = format!("${}", address.symbol);
            let mut targets = self.symbols.iter().filter(|(name, _)| **name == address.symbol || name.ends_with(&copy));
            let is_right = targets.any(|(_, target)| stored == target.address() as i64 + address.offset);
            ensure!(!address.is_generic && is_right, "it is {stored}");
        }
        ensure!([0, 1, ADDRESS_BYTES].contains(&parts.len()), "{} of its bytes are relocated", parts.len());
        for Relocation { symbol, addend } in parts {
            let offset = addend.unwrap_or(stored);
            ensure!((symbol.as_str(), offset) == (address.symbol, address.offset), "it is {symbol} + {offset}");
        }
        Ok(())
    }
}

fn relocations_of(file: &object::File<'_>) -> Result<HashMap<SectionIndex, BTreeMap<u64, Relocation>>> {
    let mut all = HashMap::new();
    for section in file.sections() {
        let own: &mut BTreeMap<_, _> = all.entry(section.index()).or_default();
        for (place, relocation) in section.relocations() {
            let RelocationTarget::Symbol(index) = relocation.target() else { continue };
            let addend = (!relocation.has_implicit_addend()).then(|| relocation.addend());
            own.insert(place, Relocation { symbol: file.symbol_by_index(index)?.name()?.to_owned(), addend });
        }
    }
    Ok(all)
}

fn main() -> Result<()> {
    let Arguments { ptx, flags } = Arguments::parse();
    let text = fs::read_to_string(&ptx).with_context(|| format!("cannot read {}", ptx.display()))?;
    let (module, output) = (ptx_text::parse(&text)?, tempfile::NamedTempFile::new()?);
    let ptxas = PathBuf::from(env::var_os("CUDA_HOME").context("CUDA_HOME is not set")?).join("bin/ptxas");
    let mut command = Command::new(&ptxas);
    command.arg(&ptx).args(["--gpu-name", module.target, "-o"]).arg(output.path()).args(flags);
    ensure!(command.status().with_context(|| format!("cannot run {}", ptxas.display()))?.success(), "ptxas failed");

    let bytes = fs::read(output.path())?;
    let (file, for_symbols) = (object::File::parse(&*bytes)?, object::File::parse(&*bytes)?);
    let symbols = for_symbols.symbols().filter_map(|symbol| Some((symbol.name().ok()?, symbol))).collect();
    let functions = module.items.iter().filter_map(|item| match item {
        Item::Function(function) => Some(function.name),
        _ => None,
    });
    let cubin = Cubin { relocations: relocations_of(&file)?, symbols, file, functions: functions.collect() };
    for item in &module.items {
        if let Item::Variable(variable) = item
            && matches!(variable.space, Space::Global | Space::Constant)
            && variable.linkage != Linkage::Extern
        {
            cubin.check(variable).with_context(|| format!("{} differs in the cubin", variable.name))?;
        }
    }
    Ok(())
}
