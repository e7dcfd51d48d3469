//! Requests.
mod any_job;
pub use any_job::AnyJob;
