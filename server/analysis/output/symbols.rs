//! The symbols that an object file defines.

use std::collections::{BTreeMap, HashMap};

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind, SymbolKind};

use super::assembly::is_local_label;
use super::module::digest_of;

#[derive(PartialEq)]
pub(crate) struct DefinedSymbol {
    pub bytes: usize,
    pub is_code: bool,
    /// A digest of the symbol's bytes, and of the names that its relocations refer to.
    digest: u64,
}

pub(crate) type Symbols<'a> = BTreeMap<&'a str, DefinedSymbol>;

/// Returns `None` if the bytes are no object file.
pub(super) fn read(bytes: &[u8]) -> Option<Symbols<'_>> {
    let file = object::File::parse(bytes).ok()?;
    let mut by_section: HashMap<_, Vec<_>> = HashMap::new();
    for symbol in file.symbols().filter(|symbol| ![SymbolKind::Section, SymbolKind::File].contains(&symbol.kind())) {
        // Arm marks code and data with symbols such as `$x`.
        let name =
            symbol.name().ok().filter(|name| !name.is_empty() && !name.starts_with('$') && !is_local_label(name));
        if let Some((section, name)) = symbol.section_index().zip(name) {
            by_section.entry(section).or_default().push((symbol.address(), symbol.size(), name));
        }
    }
    let mut symbols = Symbols::new();
    for section in file.sections() {
        let Some(mut defined) = by_section.remove(&section.index()) else { continue };
        defined.sort_unstable();
        let target_of = |target| match target {
            RelocationTarget::Symbol(index) => file.symbol_by_index(index).and_then(|symbol| symbol.name()).ok(),
            _ => None,
        };
        let targets = section.relocations().map(|(offset, relocation)| (offset, target_of(relocation.target())));
        let relocations =
            BTreeMap::from_iter(targets.map(|(offset, name)| (offset, name.filter(|n| !is_local_label(n)))));
        let offset_of = |address: u64| address.saturating_sub(section.address()).min(section.size());
        for (index, &(address, size, name)) in defined.iter().enumerate() {
            // Mach-O and simple compilers give no sizes. A symbol then reaches to the next one.
            let next = defined.get(index + 1).map_or(section.size(), |next| offset_of(next.0));
            let start = offset_of(address);
            let end = if size > 0 { start.saturating_add(size) } else { next };
            let data = section.data().unwrap_or_default().get(start as usize..end as usize);
            let names = digest_of(relocations.range(start..end).map(|(_, name)| name));
            let is_code = section.kind() == SectionKind::Text;
            symbols.insert(
                name,
                DefinedSymbol { bytes: (end - start) as usize, is_code, digest: digest_of([(data, names)]) },
            );
        }
    }
    Some(symbols)
}
