//! Errors that point at a place in the input.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::ir::Text;

/// How much of a long line is shown on either side of the error.
const CONTEXT: usize = 200;

#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub place: Text,
    pub message: String,
}

/// Boxed, so that the reader's results fit in registers.
pub(crate) type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[cold]
pub(crate) fn error<T>(place: Text, message: impl Into<String>) -> Result<T> {
    Err(Box::new(Diagnostic { place, message: message.into() }))
}

/// Turns offsets into lines and columns, both counted from 1. Nearby offsets in a row cost little.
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
    /// `file:line:column: message`, then the line with the place marked.
    pub fn render(&self, file: &str, source: &[u8]) -> String {
        let (line, column) = Locator::new(source).locate(self.place.start);
        let start = self.place.start as usize;
        let line_end = memchr::memchr2(b'\n', b'\r', &source[start..]).map_or(source.len(), |length| start + length);
        let end = (self.place.end as usize).clamp(start, line_end.min(start + CONTEXT));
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
