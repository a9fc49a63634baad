//! Caches the digest of a file for as long as the file is unchanged, because suites and toolchains take gigabytes.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use crate::model::digest;

/// A file system's clock may tick this slowly, so a file that has changed more recently may change again unnoticed.
const CLOCK_TICK_SECONDS: i64 = 2;
/// When the cache holds this many files, it is emptied.
const MAX_CACHED_FILES: usize = 500_000;

/// The metadata that changes whenever a file's content changes.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    inode: u64,
    bytes: u64,
    changed: (i64, i64),
}

/// The key is a file's path and the kind of digest.
static KNOWN: Mutex<BTreeMap<(PathBuf, String), (Version, String)>> = Mutex::new(BTreeMap::new());

/// Returns a digest that is long enough to tell two setups apart, and short enough to show.
pub(super) fn short_digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    format!("{:.16}", digest(parts))
}

/// Returns the result of `compute` for the file at `path`, from the cache if the file has not changed. `kind` tells
/// apart the different digests of one file.
pub(super) fn cached(path: &Path, kind: &str, compute: impl FnOnce() -> Result<String>) -> Result<String> {
    let unreadable = || format!("cannot read {}", path.display());
    let now = jiff::Timestamp::now().as_second();
    let metadata = path.metadata().with_context(unreadable)?;
    let version =
        Version { inode: metadata.ino(), bytes: metadata.len(), changed: (metadata.ctime(), metadata.ctime_nsec()) };
    let key = (path.to_owned(), kind.to_owned());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, digest)) = known().get(&key).filter(|(earlier, _)| *earlier == version) {
        return Ok(digest.clone());
    }
    let digest = compute().with_context(unreadable)?;
    if now - metadata.ctime() > CLOCK_TICK_SECONDS {
        let mut known = known();
        if known.len() >= MAX_CACHED_FILES {
            known.clear();
        }
        known.insert(key, (version, digest.clone()));
    }
    Ok(digest)
}

/// A CRC is enough to notice that a file has been replaced, and is quick on a library of hundreds of megabytes.
pub(super) fn checksum(path: &Path) -> Result<String> {
    use std::io::BufRead;
    cached(path, "", || {
        let mut file = std::io::BufReader::with_capacity(1 << 20, std::fs::File::open(path)?);
        let mut checksum = crc32fast::Hasher::new();
        while let bytes @ [_, ..] = file.fill_buf()? {
            checksum.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        Ok(format!("{:08x}", checksum.finalize()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_file_is_read_once_and_a_fresh_one_every_time() {
        let fresh = tempfile::NamedTempFile::new().unwrap();
        let second_digest = |path: &Path| {
            cached(path, "test", || Ok("first".into())).unwrap();
            cached(path, "test", || Ok("second".into())).unwrap()
        };
        assert_eq!([second_digest(Path::new("/bin/sh")), second_digest(fresh.path())], ["first", "second"]);
    }
}
