//! What the API cannot show of the tracker: races, the passing of time, upgrades and damage.

#[path = "../../../tests/service/database.rs"]
mod database;
mod fixture;
mod queue;
mod storage;
mod upgrade;
