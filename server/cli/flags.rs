//! Flags that several subcommands share, and parsers for the values of flags.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::EnumMessage;

use crate::analysis::Gate;
use crate::model::{Named, Percent};

/// Parses the name of one of `T`'s variants. Their doc comments appear in `--help`.
pub(super) fn one_of<T: Named + EnumMessage + Send + Sync>() -> impl TypedValueParser<Value = T> {
    let describe = |variant: &T| match variant.get_documentation() {
        Some(help) => PossibleValue::new(variant.name()).help(help),
        None => PossibleValue::new(variant.name()),
    };
    PossibleValuesParser::new(T::VARIANTS.iter().map(describe))
        .try_map(|name| T::from_name(&name).ok_or("it is not one of the possible values"))
}

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "The gate", group(clap::ArgGroup::new("limits").multiple(true)))]
pub(super) struct GateFlags {
    /// Exit with 1 if a file newly fails or a geomean worsens by more than this, and with 2 if that cannot be told
    #[arg(long, value_name = "PERCENT", group = "limits")]
    fail_above: Option<Percent>,
    /// The same for any one benchmark
    #[arg(long, value_name = "PERCENT", group = "limits")]
    fail_above_each: Option<Percent>,
    /// Let the gate pass although the new side lacks results that the old one has, or the old one a config
    #[arg(long, requires = "limits")]
    allow_missing: bool,
}

impl GateFlags {
    pub(super) fn gate(self) -> Gate {
        Gate { geomean: self.fail_above, each: self.fail_above_each, allow_missing: self.allow_missing }
    }
}
