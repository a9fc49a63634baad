//! Collects what a generated program prints on its standard output.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::model::limits;

#[derive(Default)]
pub(super) struct Printed(Mutex<Vec<u8>>);

impl Printed {
    pub(super) fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_too_long(&self) -> bool {
        self.bytes().len() > limits::OUTPUT_BYTES
    }

    /// Reads until the source ends or the output is too long.
    pub(super) async fn read(&self, source: &mut (impl AsyncRead + Unpin)) {
        let mut buffer = vec![0; 64 << 10];
        while !self.is_too_long()
            && let Ok(count @ 1..) = source.read(&mut buffer).await
        {
            self.bytes().extend(&buffer[..count]);
        }
    }
}
