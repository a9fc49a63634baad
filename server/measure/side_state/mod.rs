//! One side of a measurement. `state` holds its values, and each other file adds one kind of execution to them.

mod counting;
mod loaded;
mod outputs;
mod remarks;
mod state;
mod timing;

pub(super) use state::SideState;
