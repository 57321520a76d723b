//! Bash on the mock host, interpreted in this process by bashkit.
//!
//! A script reaches nothing real but the folder that it is shown, which it can only read. Where
//! bashkit differs from bash, [`rewrite`] repairs the difference or the run is recorded as
//! unsupported. On a real target, [`real`] runs real bash instead.

mod clock;
mod commands;
mod disk;
mod input;
mod interpreter;
mod job;
mod limits;
mod output;
mod process;
mod prompt;
pub mod real;
mod rewrite;
mod script;
#[cfg(test)]
mod tests;
mod visit;

pub use disk::Folder;
pub use input::OwnInput;
pub use job::{Ending, ExtraCommand, Finished, Job, Request, Streams, run};
pub use prompt::Prompt;
pub use script::Script;
pub use visit::run_at_boot;
