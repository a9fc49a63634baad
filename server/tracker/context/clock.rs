//! The tracker's only source of the time. A test passes in a clock that it moves itself.

use std::sync::Arc;

use jiff::Timestamp;

#[derive(Clone)]
pub(crate) struct Clock(Arc<dyn Fn() -> Timestamp + Send + Sync>);

impl Clock {
    pub(crate) fn new(read_time: impl Fn() -> Timestamp + Send + Sync + 'static) -> Clock {
        Clock(Arc::new(read_time))
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.0()
    }
}
