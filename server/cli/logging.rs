//! The log, on standard error.

use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::prelude::*;

/// When more lines than this are waiting, new lines are dropped. A log that nobody reads must not stop the server.
const WAITING_LINES: usize = 8192;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum LogFormat {
    Text,
    /// One object on each line
    Json,
}

#[derive(clap::Args)]
pub(super) struct LogFlags {
    /// The form of the log, which goes to standard error
    #[arg(long, env = "OPTRACK_LOG_FORMAT", value_enum, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// The least grave lines to log: error, warn, info or debug
    #[arg(long, env = "OPTRACK_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: Level,
}

impl LogFlags {
    /// Dropping the guard writes the lines that are still waiting.
    pub fn start(&self) -> WorkerGuard {
        let (writer, guard) =
            NonBlockingBuilder::default().buffered_lines_limit(WAITING_LINES).finish(std::io::stderr());
        let ours = tracing_subscriber::filter::Targets::new().with_target("optrack", self.log_level);
        let filter = ours.with_default(self.log_level.min(Level::WARN));
        let layer = tracing_subscriber::fmt::layer().with_writer(writer).with_target(false);
        let layer = match self.log_format {
            LogFormat::Text => layer.boxed(),
            LogFormat::Json => layer.json().flatten_event(true).with_span_list(false).boxed(),
        };
        _ = tracing_subscriber::registry().with(filter).with(layer).try_init();
        guard
    }
}

/// Starts the log for the commands that end by themselves, which is all except `serve` and `worker`.
pub(super) fn warnings_only() {
    _ = tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        .with_max_level(Level::WARN)
        .try_init();
}
