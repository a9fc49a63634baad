//! What readers browse along a branch: the commits, the history table, the graphs and the list of changes.

mod change_list;
mod commit_list;
mod graph_drawing;
mod graphs;
mod page;
mod selection;
mod table;
mod table_from_runs;
mod table_from_series;

pub(super) use change_list::list_changes;
pub(crate) use change_list::page_of_changes;
pub(crate) use commit_list::{CommitDetail, commit_detail, config_names, has_commits, list_commits};
pub(crate) use graphs::{GRAPHS_PER_PAGE, GraphQuery, Graphs, graphs};
pub(crate) use page::{HistoryPage, HistoryRow, history_page};
pub(crate) use selection::{CommitRange, HistoryQuery, MOST_PAGE_COMMITS, commit_range};
pub(crate) use table::HistoryCell;
