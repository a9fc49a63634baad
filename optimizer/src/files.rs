//! The input file, and an output file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::ir::Text;

/// Spans are 32 bits wide, and half of their range is kept for text that passes make.
pub(crate) const MAX_INPUT_BYTES: u64 = Text::OWNED as u64 - 1;

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn too_large() -> io::Error {
    io::Error::other("it is larger than 2 GiB, which is the limit")
}

/// Maps a file into memory, or reads a stream. Copying a file would be a large part of the work that threads cannot
/// share.
pub(crate) fn read(path: &Path) -> io::Result<Box<dyn AsRef<[u8]>>> {
    let stream: Box<dyn Read> = if is_standard_stream(path) {
        Box::new(io::stdin())
    } else {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.len() > MAX_INPUT_BYTES {
            return Err(too_large());
        }
        if metadata.is_file() {
            // SAFETY: The mapping is only read. This process does not write to the mapped file until it has dropped the
            // mapping. As with any compiler, other processes must not change the input meanwhile.
            #[allow(unsafe_code)]
            return Ok(Box::new(unsafe { memmap2::MmapOptions::new().populate().map(&file) }?));
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    stream.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(Box::new(bytes))
}

pub(crate) enum Output {
    /// The output is written to a temporary file as it is produced. That file then replaces the real one.
    Replacement(NamedTempFile, PathBuf),
    /// The output is kept in memory until the end, because the destination cannot be replaced. That holds for standard
    /// output, a device, a pipe and a link.
    Held(Vec<u8>, PathBuf),
}

impl Output {
    pub fn create(path: &Path) -> Self {
        let existing = fs::symlink_metadata(path).ok();
        let is_replaceable = !is_standard_stream(path) && existing.as_ref().is_none_or(fs::Metadata::is_file);
        let folder = if is_replaceable { path.parent() } else { None };
        let beside = folder.and_then(|folder| {
            let mut builder = tempfile::Builder::new();
            let file = builder.prefix(".optrack-opt").make_in(folder, |path| File::create_new(path)).ok()?;
            existing.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions())).ok().map(|()| file)
        });
        match beside {
            Some(file) => Self::Replacement(file, path.to_owned()),
            // If the folder is the problem, the later write to the file itself gives an error that names the user's
            // path.
            None => Self::Held(Vec::new(), path.to_owned()),
        }
    }

    pub fn writer(&mut self) -> &mut (dyn Write + Send) {
        match self {
            Self::Replacement(file, _) => file.as_file_mut(),
            Self::Held(bytes, _) => bytes,
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Replacement(file, path) => file.persist(path).map(drop).map_err(|failure| failure.error),
            Self::Held(bytes, path) => write(&path, &bytes, File::options().truncate(true)),
        }
    }
}

/// Writes to standard output or to a file. The file is created if it does not exist.
pub(crate) fn write(path: &Path, bytes: &[u8], mode: &mut fs::OpenOptions) -> io::Result<()> {
    if !is_standard_stream(path) {
        return mode.write(true).create(true).open(path)?.write_all(bytes);
    }
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        // A reader such as `head` has closed the pipe because it has seen enough.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
