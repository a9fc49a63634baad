//! The part of a comparison that a page looks into, and the links back up from that page.

use anyhow::Result;

use crate::model::{CompareOptions, RowName};
use crate::tracker::comparisons::{self, RunPair};
use crate::web::app::App;
use crate::web::pages::context::PageContext;
use crate::web::params::Params;

/// These parameters belong to one page, so the links to other pages leave them out.
const PAGE_PARAMS: [&str; 7] = ["benchmark", "file", "function", "full", "q", "moved", "sort"];

/// A benchmark, or one of its files, in a pair of runs.
pub(super) struct Drilldown {
    pub pair: RunPair,
    pub options: CompareOptions,
    pub name: RowName,
    /// The parameters that choose the comparison's table.
    params: Params,
}

impl Drilldown {
    pub(super) async fn load(app: &App, context: &PageContext, params: &Params) -> Result<Drilldown> {
        let query = params.compare_query()?;
        let name = RowName { benchmark: params.required("benchmark")?, file: params.get("file")? };
        let pair = comparisons::run_pair(&app.tracker, &context.project, &query).await?;
        Ok(Drilldown { pair, options: query.options, name, params: params.clone().without_any(&PAGE_PARAMS) })
    }

    pub(super) fn stream_label(&self) -> String {
        match self.pair.streams() {
            [old, new] if old == new => new.to_string(),
            [old, new] => format!("{} → {new}", old.config),
        }
    }

    /// The link leads to the comparison of all streams, unless the two runs are from different streams.
    pub(super) fn comparison_link(&self) -> String {
        let [old, new] = self.pair.streams();
        let mut params = self.params.clone();
        if old == new {
            params = params.without_any(&["config", "machine"]);
        }
        format!("compare{}", params.encode())
    }

    pub(super) fn benchmark_link(&self) -> String {
        format!("benchmark{}", self.benchmark_params().encode())
    }

    pub(super) fn benchmark_params(&self) -> Params {
        self.params.clone().with("benchmark", &self.name.benchmark)
    }

    pub(super) fn file_params(&self) -> Params {
        self.benchmark_params().with_optional("file", self.name.file.as_deref())
    }
}
