//! What deriv asks of git, which it runs only for `--staged`, `--changed`, `--since` and `hook`.

mod baseline;
mod commit;
mod failures;
mod history;
mod objects;
mod regression;
mod repository;
mod snapshot;
mod version;

pub use baseline::Baseline;
pub use history::History;
pub use repository::Repository;
pub use snapshot::Snapshot;
