//! The ids of stored things. Each has a type of its own, so that one kind of id cannot be passed for another.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! id_types {
    ($($name:ident),+) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub(crate) struct $name(pub i64);

        impl From<$name> for i64 {
            fn from(id: $name) -> i64 {
                id.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    )+};
}

id_types!(ProjectId, CommitId, StreamId, ShapeId, RunId, JobId);
