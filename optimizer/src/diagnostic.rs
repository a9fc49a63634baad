//! Errors that point at a span of the input.

use std::io;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::ir::Text;

/// How much of a long line is shown on either side of the error.
const CONTEXT: usize = 200;

#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub span: Text,
    pub message: String,
}

/// The error is boxed so that the reader's results fit in registers.
pub(crate) type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[cold]
pub(crate) fn error<T>(span: Text, message: impl Into<String>) -> Result<T> {
    Err(Box::new(Diagnostic { span, message: message.into() }))
}

/// Why a run over a whole file failed.
pub(crate) enum Failure {
    Input(Box<Diagnostic>),
    Output(io::Error),
}

impl From<Box<Diagnostic>> for Failure {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self::Input(diagnostic)
    }
}

/// Turns offsets into lines and columns, both counted from 1. This is fast if each offset is near the previous one.
pub(crate) struct Locator<'s> {
    source: &'s [u8],
    offset: usize,
    line: usize,
}

impl<'s> Locator<'s> {
    pub fn new(source: &'s [u8]) -> Self {
        Self { source, offset: 0, line: 1 }
    }

    pub fn locate(&mut self, offset: u32) -> (usize, usize) {
        let offset = offset as usize;
        let lines = memchr::memchr_iter(b'\n', &self.source[self.offset.min(offset)..self.offset.max(offset)]).count();
        self.line = if offset < self.offset { self.line - lines } else { self.line + lines };
        self.offset = offset;
        (self.line, memchr::memrchr(b'\n', &self.source[..offset]).map_or(offset + 1, |newline| offset - newline))
    }
}

impl Diagnostic {
    /// Renders `file:line:column: message`, and then the line with the span marked.
    pub fn render(&self, file: &str, source: &[u8]) -> String {
        let (line, column) = Locator::new(source).locate(self.span.start);
        let start = self.span.start as usize;
        let line_end = memchr::memchr2(b'\n', b'\r', &source[start..]).map_or(source.len(), |length| start + length);
        let end = (self.span.end as usize).clamp(start, line_end.min(start + CONTEXT));
        let [before, marked, after] =
            [start - (column - 1).min(CONTEXT)..start, start..end, end..line_end.min(end + CONTEXT)]
                .map(|range| String::from_utf8_lossy(&source[range]));
        let snippet = Snippet::source(format!("{before}{marked}{after}"))
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
        let title = format!("{file}:{line}:{column}: {}", self.message);
        Renderer::plain().render(&[Level::ERROR.no_name().primary_title(title).element(snippet)])
    }
}
