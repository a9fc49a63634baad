//! Enums whose variants have names, as they are spelled in flags, queries and the database.

use strum::VariantArray;

pub(crate) trait Named: VariantArray + Copy + Into<&'static str> {
    fn name(self) -> &'static str {
        self.into()
    }

    /// Finds the variant with this name, in any letter case.
    fn from_name(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|variant| variant.name().eq_ignore_ascii_case(name))
    }
}

impl<T: VariantArray + Copy + Into<&'static str>> Named for T {}
