//! Reduces debug info to source lines, in the few kinds of node that every reader knows.
//!
//! More than that would make PTX a `debug` target, which `ptxas` does not optimise.

use common::Result;
use llvm::{Context, DebugFields, DebugKind, Function, Metadata, Module};
use passes::Route;
use rustc_hash::FxHashMap;

const DW_LANG_C_PLUS_PLUS: u64 = 4;
/// LLVM's emission kind for `.file` and `.loc` without DWARF.
const DIRECTIVES_ONLY: u64 = 3;
/// LLVM's `DISPFlags` of an optimised definition.
const OPTIMISED_DEFINITION: u64 = 8 | 16;

pub(super) fn keep_only_lines(module: &Module<'_>, _: &Route) -> Result<()> {
    if !module.has_named_metadata("llvm.dbg.cu") {
        return Ok(());
    }
    let described: Vec<_> = module.definitions().filter_map(|at| Some((at, at.debug_attachments().next()?))).collect();
    let instructions = described.iter().map(|pair| pair.0).flat_map(Function::instructions);
    let located: Vec<_> = instructions.filter_map(|at| Some((at, at.debug_location()?))).collect();
    module.strip_debug_info();
    let Some((_, first)) = described.first() else { return Ok(()) };
    let mut lines = Lines::new(module.context(), *first);
    module.add_named_metadata("llvm.dbg.cu", &[lines.unit]);
    for (function, subprogram) in described {
        function.add_debug_attachment(lines.scope(subprogram));
    }
    for (instruction, location) in located {
        instruction.set_metadata("dbg", lines.location(location));
    }
    Ok(())
}

struct Lines<'c> {
    context: &'c Context,
    unit: Metadata<'c>,
    /// What stands for each of the module's own nodes.
    reduced: FxHashMap<Metadata<'c>, Metadata<'c>>,
}

impl<'c> Lines<'c> {
    /// libNVVM takes only one unit.
    fn new(context: &'c Context, subprogram: Metadata<'c>) -> Self {
        let unit = context.debug_node(&DebugFields {
            kind: DebugKind::Unit,
            file: Some(file_of(context, subprogram)),
            encoding: DW_LANG_C_PLUS_PLUS,
            index: DIRECTIVES_ONLY,
            ..DebugFields::default()
        });
        Self { context, unit, reduced: FxHashMap::default() }
    }

    fn location(&mut self, location: Metadata<'c>) -> Option<Metadata<'c>> {
        let (calls, mut inlined_at) = self.chain(location, |fields| fields.extra);
        for old in calls {
            let DebugFields { kind, line, column, scope, .. } = old.debug_fields();
            let scope = scope.map(|scope| self.scope(scope));
            let new = DebugFields { kind, line, column, scope, extra: inlined_at, ..DebugFields::default() };
            inlined_at = Some(*self.reduced.entry(old).or_insert(self.context.debug_node(&new)));
        }
        inlined_at
    }

    /// A subprogram, or a part of one that lies in another file.
    fn scope(&mut self, scope: Metadata<'c>) -> Metadata<'c> {
        let enclosing = |fields: DebugFields<'c>| fields.scope.filter(|_| fields.kind != DebugKind::Subprogram);
        let (blocks, mut outer) = self.chain(scope, enclosing);
        for old in blocks {
            let file = Some(file_of(self.context, old));
            let new = match outer.map(|outer| (outer, outer.debug_fields())) {
                Some((same, fields)) if fields.file == file => same,
                Some((outer, fields)) => {
                    let (kind, scope) = (DebugKind::BlockFile, enclosing(fields).or(Some(outer)));
                    self.context.debug_node(&DebugFields { kind, scope, file, ..DebugFields::default() })
                }
                None => self.subprogram(old.debug_fields(), file),
            };
            outer = Some(*self.reduced.entry(old).or_insert(new));
        }
        self.reduced[&scope]
    }

    fn subprogram(&self, old: DebugFields<'c>, file: Option<Metadata<'c>>) -> Metadata<'c> {
        let DebugFields { kind, line, index, name, linkage_name, .. } = old;
        let elements = Some(self.context.md_node(&[]));
        let signature = DebugFields { kind: DebugKind::Signature, elements, ..DebugFields::default() };
        self.context.debug_node(&DebugFields {
            kind,
            line,
            index,
            name,
            linkage_name: linkage_name.or(name),
            file,
            scope: file,
            ty: Some(self.context.debug_node(&signature)),
            properties: OPTIMISED_DEFINITION,
            unit: Some(self.unit),
            ..DebugFields::default()
        })
    }

    /// The nodes along a link that are not yet reduced, outermost first, and what stands for the one beyond them.
    fn chain(
        &self,
        start: Metadata<'c>,
        link: impl Fn(DebugFields<'c>) -> Option<Metadata<'c>>,
    ) -> (Vec<Metadata<'c>>, Option<Metadata<'c>>) {
        let (mut nodes, mut next) = (Vec::new(), Some(start));
        while let Some(node) = next.filter(|node| !self.reduced.contains_key(node)) {
            nodes.push(node);
            next = link(node.debug_fields());
        }
        nodes.reverse();
        (nodes, next.map(|node| self.reduced[&node]))
    }
}

/// `ptxas` reads only ASCII, and no escaped quote. Each other byte of a path is written as in a URL.
fn file_of<'c>(context: &'c Context, scope: Metadata<'c>) -> Metadata<'c> {
    let old = scope.debug_fields().file.map(Metadata::debug_fields).unwrap_or_default();
    let spell = |&byte: &u8| match byte {
        b' '..=b'~' if byte != b'"' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let [name, extra] = [(old.name, "<unknown>"), (old.extra, "")].map(|(text, default)| {
        let bytes = text.and_then(Metadata::bytes).filter(|bytes| !bytes.is_empty()).unwrap_or(default.as_bytes());
        (!bytes.is_empty()).then(|| context.md_string(bytes.iter().map(spell).collect::<String>()))
    });
    context.debug_node(&DebugFields { kind: DebugKind::File, name, extra, ..DebugFields::default() })
}
