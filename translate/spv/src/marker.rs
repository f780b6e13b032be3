//! Carries `nusw` and `nuw`, which SPIR-V lacks, in the names of access chains. `docs/gep-markers.md` is the format.
//!
//! Losing a marker is safe and honouring a wrong one is a miscompile, so each is bound to the whole module.

use rustc_hash::FxHashMap;
use spirv::Op;

use crate::module::{self, HEADER_WORDS, Instruction, Module, push_string, read_string};
use crate::{Decoder, grammar};

/// Starts the markers of every version.
const PREFIX: &str = "spirv.gep.";

/// The flags of a `getelementptr` other than `inbounds`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct GepFlags {
    /// The signed offset does not wrap the address.
    pub nusw: bool,
    /// The unsigned offset does not wrap the address.
    pub nuw: bool,
}

const SPELLINGS: [(GepFlags, &str); 3] = [
    (GepFlags { nusw: true, nuw: false }, "nusw"),
    (GepFlags { nusw: false, nuw: true }, "nuw"),
    (GepFlags { nusw: true, nuw: true }, "nusw_nuw"),
];

/// Whether a name is reserved for markers. A writer must not emit such a name for a value.
pub fn is_marker(name: &[u8]) -> bool {
    name.starts_with(PREFIX.as_bytes())
}

/// Names the access chains with the given result ids. `words` is the finished module, header included: any later
/// change to it voids the markers.
pub fn attach(mut words: Vec<u32>, marks: &[(u32, GepFlags)]) -> Vec<u32> {
    if marks.is_empty() {
        return words;
    }
    let Some(fingerprint) = Fingerprint::of(&words) else { return words };
    let mut names = Vec::new();
    for &(id, flags) in marks {
        let Some(name) = fingerprint.marker(id, flags) else { continue };
        let start = names.len();
        names.extend([0, id]);
        push_string(&mut names, name.as_bytes());
        names[start] = ((names.len() - start) as u32) << 16 | Op::Name as u32;
    }
    let after_names =
        module::instructions(&words, HEADER_WORDS).find(|instruction| !is_before_end_of_names(instruction));
    let at = after_names.map_or(words.len(), |instruction| instruction.offset);
    words.splice(at..at, names);
    words
}

/// The flags of every access chain whose marker is still good, by result id.
pub fn read(module: &Module) -> FxHashMap<u32, GepFlags> {
    let names = module.instructions().take_while(is_before_end_of_names).filter(|name| name.op() == Some(Op::Name));
    let mut candidates = names
        .filter_map(|name| {
            let (&id, text) = name.operands.split_first()?;
            // Spares the other names a copy.
            text.first().filter(|word| PREFIX.as_bytes().starts_with(&word.to_le_bytes()))?;
            read_string(text).ok().filter(|(text, _)| is_marker(text)).map(|(text, _)| (id, text))
        })
        .peekable();
    let Some(fingerprint) = candidates.peek().and_then(|_| Fingerprint::of(module.words())) else {
        return FxHashMap::default();
    };
    candidates
        .filter_map(|(id, text)| {
            let spelling = text.split(|&byte| byte == b'.').nth(3)?;
            let &(flags, _) = SPELLINGS.iter().find(|(_, known)| known.as_bytes() == spelling)?;
            (fingerprint.marker(id, flags)?.as_bytes() == text).then_some((id, flags))
        })
        .collect()
}

fn is_before_end_of_names(instruction: &Instruction) -> bool {
    use Op::*;
    instruction.op().is_some_and(|op| match op {
        Capability | Extension | ExtInstImport | MemoryModel | EntryPoint | ExecutionMode | ExecutionModeId => true,
        ModuleProcessed | Line | NoLine => false,
        _ => is_debug(op),
    })
}

/// Part of the stored format, so not left to the grammar, which grows.
fn is_debug(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        SourceContinued | Source | SourceExtension | Name | MemberName | String | Line | NoLine | ModuleProcessed
    )
}

fn is_access_chain(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        AccessChain
            | InBoundsAccessChain
            | PtrAccessChain
            | InBoundsPtrAccessChain
            | UntypedAccessChainKHR
            | UntypedInBoundsAccessChainKHR
            | UntypedPtrAccessChainKHR
            | UntypedInBoundsPtrAccessChainKHR
    )
}

/// What a module's markers are bound to.
struct Fingerprint {
    digest: u64,
    /// By result id: each access chain's index among the instructions that the digest covers.
    positions: FxHashMap<u32, u32>,
}

impl Fingerprint {
    fn of(words: &[u32]) -> Option<Self> {
        let bound = *words.get(3)?;
        let mut decoder = Decoder::with_bound(bound);
        let mut canonical_ids = vec![0_u32; bound as usize];
        let mut id_count = 0;
        let mut this = Self { digest: 0, positions: FxHashMap::default() };
        let covered =
            module::instructions(words, HEADER_WORDS).filter(|instruction| !instruction.op().is_some_and(is_debug));
        for (position, instruction) in (0..).zip(covered) {
            this.digest = mix(this.digest, words[instruction.offset]);
            for operand in decoder.decode(instruction).ok()? {
                if operand.kind.is_some_and(grammar::is_id) {
                    let canonical = canonical_ids.get_mut(operand.words[0] as usize)?;
                    if *canonical == 0 {
                        id_count += 1;
                        *canonical = id_count;
                    }
                    this.digest = mix(this.digest, *canonical);
                } else {
                    this.digest = operand.words.iter().copied().fold(this.digest, mix);
                }
            }
            if let [_, id, third, ..] = *instruction.operands {
                let op = instruction.op().filter(|&op| op != Op::SpecConstantOp).or_else(|| Op::from_u32(third));
                if op.is_some_and(is_access_chain) {
                    this.positions.insert(id, position);
                }
            }
        }
        Some(this)
    }

    fn marker(&self, id: u32, flags: GepFlags) -> Option<String> {
        let (_, spelling) = SPELLINGS.iter().find(|(known, _)| *known == flags)?;
        let bits = u32::from(flags.nusw) | u32::from(flags.nuw) << 1;
        let digest = mix(mix(self.digest, *self.positions.get(&id)?), bits);
        Some(format!("{PREFIX}v1.{spelling}.{digest:016x}"))
    }
}

/// A bijection of the state for each word, so that changing one word always changes the digest.
fn mix(state: u64, word: u32) -> u64 {
    let product = (state ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

#[cfg(test)]
mod tests {
    use super::*;

    const NUW: GepFlags = GepFlags { nusw: false, nuw: true };
    const BOTH: GepFlags = GepFlags { nusw: true, nuw: true };

    fn marked() -> String {
        let module = Module::assemble(
            "OpCapability Kernel
            %1 = OpTypeInt 32 0
            %2 = OpTypePointer CrossWorkgroup %1
            %3 = OpConstant %1 77
            %4 = OpVariable %2 CrossWorkgroup
            %5 = OpSpecConstantOp %2 PtrAccessChain %4 %3
            %6 = OpPtrAccessChain %2 %4 %3
            %7 = OpPtrAccessChain %2 %4 %3",
        );
        let words = attach(module.unwrap().words().to_vec(), &[(5, BOTH), (6, NUW), (3, NUW)]);
        Module::from_words(words).unwrap().disassemble().unwrap()
    }

    fn flags(text: &str) -> Vec<GepFlags> {
        let mut found: Vec<_> = read(&Module::assemble(text).unwrap()).into_iter().collect();
        found.sort_by_key(|(id, _)| *id);
        found.into_iter().map(|(_, flags)| flags).collect()
    }

    #[test]
    fn markers_survive_renumbering_and_debug_instructions() {
        assert_eq!(flags(&marked()), [BOTH, NUW]);
        assert_eq!(flags(&marked().replace("%4", "%40").replace("%6", "%60")), [BOTH, NUW]);
        assert_eq!(flags(&marked().replace("Kernel", "Kernel OpName %4 \"x\"")), [BOTH, NUW]);
    }

    #[test]
    fn a_changed_module_voids_every_marker() {
        assert_eq!(flags(&marked().replace(" 77", " 78")), []);
        assert_eq!(flags(&(marked() + "OpNop")), []);
    }

    #[test]
    fn a_moved_or_edited_marker_adds_nothing() {
        assert_eq!(flags(&marked().replace("OpName %6", "OpName %7")), [BOTH]);
        assert_eq!(flags(&marked().replace(".nuw.", ".nusw.")), [BOTH]);
        assert_eq!(flags(&marked().replace(".v1.", ".v2.")), []);
    }
}
