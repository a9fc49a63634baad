//! A comparison as text, Markdown, CSV, JSON or a chart. No I/O.

pub(crate) mod bot;
pub(crate) mod cause;
mod chart;
mod comment;
mod csv;
pub(crate) mod failures;
pub(crate) mod flame;
mod graph;
pub(crate) mod markdown;
pub(crate) mod overview;
mod palette;
mod passes;
pub(crate) mod profile;
pub(crate) mod summary;
mod text;
mod verdict;
pub(crate) mod words;

use anyhow::Result;
pub(crate) use chart::chart;
pub(crate) use comment::{full_comment, has_regression};
pub(crate) use graph::graph;
use strum::{EnumMessage, IntoStaticStr, VariantArray};
pub(crate) use text::{grid, printable, without_colours};

use crate::model::Comparison;

#[derive(Clone, Copy, Debug, PartialEq, Eq, utoipa::ToSchema, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[schema(rename_all = "snake_case")]
pub(crate) enum Format {
    Text,
    Markdown,
    Json,
    Csv,
}

impl Format {
    pub(crate) fn render(self, comparison: &Comparison) -> Result<String> {
        Ok(match self {
            Format::Text => text::render(comparison),
            Format::Markdown => markdown::render(comparison),
            Format::Json => serde_json::to_string(comparison)? + "\n",
            Format::Csv => csv::render(comparison)?,
        })
    }

    pub(crate) fn media_type(self) -> &'static str {
        match self {
            Format::Text => "text/plain; charset=utf-8",
            Format::Markdown => "text/markdown; charset=utf-8",
            Format::Json => "application/json",
            Format::Csv => "text/csv; charset=utf-8",
        }
    }
}
