//! Flags that several subcommands share, and parsers for the values of flags.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::EnumMessage;

use crate::analysis::Gate;
use crate::measure::{ChosenMeter, MeterChoice};
use crate::model::{Named, Percent, limits};
use crate::settings::Settings;
use crate::tracker::{Tracker, TrackerOptions, operation};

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

#[derive(clap::Args)]
pub(super) struct DatabaseFlag {
    /// sqlite://FILE (made if missing, by a command that adds to it) or postgres://…
    #[arg(id = "database", long, env = "OPTRACK_DATABASE", hide_env_values = true)]
    #[arg(value_name = "URL", default_value = DatabaseFlag::DEFAULT)]
    pub url: String,
}

impl DatabaseFlag {
    pub(super) const DEFAULT: &str = "sqlite://optrack.db";

    /// A command that adds no data calls this, so that a mistyped path is not mistaken for an empty database.
    pub(super) fn check_exists(&self) -> Result<()> {
        let Some(file) = self.url.strip_prefix("sqlite://") else { return Ok(()) };
        ensure!(Path::new(file).is_file(), "there is no database {file}; name it with --database");
        Ok(())
    }

    /// Opens the database without settings, for a command that works only on the stored data.
    pub(super) async fn open(&self) -> Result<Tracker> {
        operation::open(&self.url, Settings::default(), TrackerOptions::default()).await
    }
}

#[derive(clap::Args)]
pub(super) struct MeterFlag {
    /// How to measure the compiler's work
    #[arg(id = "meter", long, env = "OPTRACK_METER", value_enum, value_name = "METER", default_value = "auto")]
    pub choice: MeterChoice,
}

impl MeterFlag {
    /// Returns the meter. If the meter was chosen automatically, the user is told which meter it is.
    pub(super) fn announce(&self) -> Result<ChosenMeter> {
        let (meter, description) = self.choice.resolve()?;
        if meter.is_automatic {
            eprintln!("{description}");
        }
        Ok(meter)
    }
}

/// Parses an argument that names a commit, a config or a machine.
pub(super) fn parse_name(text: &str) -> Result<String, String> {
    limits::check_name(text.trim()).map(|()| text.trim().into())
}
