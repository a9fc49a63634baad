//! A chunk of a project's mainline: the ids of its commits, in order.

use anyhow::{Context, Result};

use super::{container, numbers};
use crate::model::CommitId;

pub(crate) const COMMITS_PER_CHUNK: usize = 1024;

pub(crate) fn pack(commits: &[CommitId]) -> Result<Vec<u8>> {
    container::join(&[numbers::pack_ids(&Vec::from_iter(commits.iter().map(|id| id.0)))?])
}

pub(crate) fn unpack(blob: &[u8]) -> Result<Vec<CommitId>> {
    let [ids] = container::split_exactly(blob).context("the stored order of commits is damaged")?;
    Ok(numbers::decompress(ids)?.into_iter().map(CommitId).collect())
}
