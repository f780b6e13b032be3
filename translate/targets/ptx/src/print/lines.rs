//! The debug info that the legaliser leaves, in LLVM 7's syntax, which later readers take too.

use llvm::{DebugKind, Metadata, Module};

use super::{Printer, quoted};

impl<'c> Printer<'c> {
    /// `None` if this is an ordinary node.
    pub fn debug_node(&self, node: Metadata<'c>) -> Option<String> {
        let it = node.debug_fields();
        let link = |node: Option<Metadata<'c>>| node.map_or("null".into(), |node| self.nodes.name(node));
        let text = |text: Option<Metadata<'c>>| quoted(text.and_then(Metadata::bytes).unwrap_or_default());
        let (line, scope, file) = (it.line, link(it.scope), link(it.file.filter(|file| *file != node)));
        Some(match it.kind {
            DebugKind::File => format!("!DIFile(filename: {}, directory: {})", text(it.name), text(it.extra)),
            DebugKind::Unit => format!(
                "distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: {file}, isOptimized: true, \
                 emissionKind: DebugDirectivesOnly)"
            ),
            DebugKind::Signature => "!DISubroutineType(types: !{})".into(),
            DebugKind::Subprogram => format!(
                "distinct !DISubprogram(name: {}, linkageName: {}, scope: {scope}, file: {file}, line: {line}, \
                 type: {}, isDefinition: true, scopeLine: {}, isOptimized: true, unit: {})",
                text(it.name),
                text(it.linkage_name),
                link(it.ty),
                it.index,
                link(it.unit)
            ),
            DebugKind::BlockFile => format!("!DILexicalBlockFile(scope: {scope}, file: {file}, discriminator: 0)"),
            DebugKind::Location => {
                format!(
                    "!DILocation(line: {line}, column: {}, scope: {scope}, inlinedAt: {})",
                    it.column,
                    link(it.extra)
                )
            }
            _ => return None,
        })
    }

    /// Without these two lists, a reader drops the lines.
    pub fn debug_lists(&self, module: &Module<'c>) -> String {
        let Some(&unit) = module.named_metadata("llvm.dbg.cu").first() else { return String::new() };
        let context = module.context();
        let version = context.md_node(&[context.md_i32(1), context.md_string("Debug Info Version"), context.md_i32(3)]);
        let [unit, version] = [unit, version].map(|node| self.nodes.name(node));
        format!("!llvm.dbg.cu = !{{{unit}}}\n!llvm.module.flags = !{{{version}}}\n")
    }
}
