//! Recognizing the errors that go away when the database is healthy again.

const SQLITE_BUSY: u32 = 5;
const SQLITE_IOERR: u32 = 10;
const SQLITE_FULL: u32 = 13;
/// The low byte of an extended result code of SQLite is the primary result code.
const SQLITE_PRIMARY_CODE_MASK: u32 = 0xff;

/// PostgreSQL's error codes have five characters, and SQLite's have fewer.
const POSTGRES_CODE_LENGTH: usize = 5;
const POSTGRES_DISK_FULL: &str = "53100";
/// The classes for insufficient resources, connection exceptions and shutdowns.
const POSTGRES_OUTAGE_CLASSES: [&str; 3] = ["53", "08", "57P"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outage {
    DiskFull,
    Unavailable,
}

/// Returns the outage that caused `error`, if one did.
pub(crate) fn outage(error: &anyhow::Error) -> Option<Outage> {
    match error.chain().find_map(|cause| cause.downcast_ref::<sqlx::Error>())? {
        sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed => Some(Outage::Unavailable),
        sqlx::Error::Database(error) => {
            let code = error.code()?;
            if code.len() == POSTGRES_CODE_LENGTH { postgres_outage(&code) } else { sqlite_outage(&code) }
        }
        _ => None,
    }
}

fn postgres_outage(code: &str) -> Option<Outage> {
    if code == POSTGRES_DISK_FULL {
        Some(Outage::DiskFull)
    } else if POSTGRES_OUTAGE_CLASSES.iter().any(|class| code.starts_with(class)) {
        Some(Outage::Unavailable)
    } else {
        None
    }
}

fn sqlite_outage(code: &str) -> Option<Outage> {
    match code.parse::<u32>().ok()? & SQLITE_PRIMARY_CODE_MASK {
        SQLITE_FULL => Some(Outage::DiskFull),
        SQLITE_BUSY | SQLITE_IOERR => Some(Outage::Unavailable),
        _ => None,
    }
}

pub(super) fn is_sqlite_busy(error: &sqlx::Error) -> bool {
    let code = error.as_database_error().and_then(|error| error.code());
    code.is_some_and(|code| code.parse() == Ok(SQLITE_BUSY))
}
