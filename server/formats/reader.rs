//! Reads the runs in a result file of any format. A new format needs a case here and in `recognise`.

use anyhow::Result;

use super::draft::Draft;
use super::recognise::{ResultFormat, recognise};
use super::runs::parse_runs;
use super::text::{decode, parse_json};
use super::{Columns, Omissions, StatisticsFolder, hyperfine, lit, lnt, table};
use crate::model::{ErrorCode, Run};
use crate::protocol::Overrides;

/// The benchmark of a statistics or trace file that comes alone.
const LONE_BENCHMARK: &str = "total";

/// Reads result files with the options that the user gave.
pub(crate) struct ResultReader<'a> {
    pub overrides: &'a Overrides,
    pub columns: &'a Columns,
    /// The commit to use for a file that names none. If this is `None`, such a file is refused.
    pub unnamed: Option<&'a str>,
}

/// What was read from a file.
pub(crate) struct FileContents {
    /// The list is empty only for an LNT report without measurements.
    pub runs: Vec<Run>,
    pub tool: ResultFormat,
    pub omissions: Omissions,
}

impl ResultReader<'_> {
    fn finish(&self, draft: Draft) -> Result<Run> {
        draft.finish(self.overrides, self.unnamed).map_err(|problem| ErrorCode::Invalid.with_message(problem))
    }

    /// Reads the runs in a file of any format.
    pub fn file(&self, bytes: &[u8]) -> Result<FileContents> {
        let text = decode(bytes)?;
        let Some(tool) = recognise(&text)? else {
            return Err(ErrorCode::Invalid
                .with_message("this JSON is no run, nor a file of lit, LNT, hyperfine, -stats-json or -ftime-trace"));
        };
        let mut omissions = Omissions::default();
        let needs_revision = self.overrides.commit.is_none() && self.unnamed.is_none();
        let mut of_lnt = |report: lnt::LntReport| report.into_draft(needs_revision, &mut omissions).map(Vec::from_iter);
        let drafts = match tool {
            ResultFormat::Optrack => {
                return Ok(FileContents { runs: parse_runs(&text, self.overrides, self.unnamed)?, tool, omissions });
            }
            ResultFormat::Statistics | ResultFormat::Trace => {
                let mut folder = StatisticsFolder::default();
                folder.add(LONE_BENCHMARK, &text, tool)?;
                return Ok(FileContents { tool, ..self.folder(folder)? });
            }
            ResultFormat::Table => table::read(&text, self.columns, &mut omissions),
            ResultFormat::Lit => parse_json::<lit::LitReport>(&text)?.into_draft().map(|draft| vec![draft]),
            ResultFormat::Lnt1 => parse_json::<lnt::LntReport1>(&text)?.upgrade().and_then(of_lnt),
            ResultFormat::Lnt2 => of_lnt(parse_json(&text)?),
            ResultFormat::Hyperfine => {
                parse_json::<hyperfine::HyperfineReport>(&text)?.into_draft(&mut omissions).map(|draft| vec![draft])
            }
        };
        let drafts = drafts.map_err(|problem| ErrorCode::Invalid.with_message(problem))?;
        let runs = drafts.into_iter().map(|draft| self.finish(draft)).collect::<Result<_>>()?;
        Ok(FileContents { runs, tool, omissions })
    }

    pub fn folder(&self, folder: StatisticsFolder) -> Result<FileContents> {
        let (draft, omissions) = folder.into_draft()?;
        Ok(FileContents { runs: vec![self.finish(draft)?], tool: ResultFormat::Statistics, omissions })
    }
}
