//! What lies behind the seam: the mock world, and a folder per platform.

mod checksum;
pub mod cloud;
pub mod command;
pub mod disk;
mod dotted;
pub mod drift;
pub mod facts;
pub mod guest;
mod host;
pub mod libvirt;
pub mod proxmox;
mod quirk;
mod registry;
#[allow(clippy::disallowed_methods, reason = "real targets")]
pub mod remote;
pub mod script;
mod spec;
pub mod states;
mod table;
pub mod utility;
mod world;
pub mod yaml;

pub use checksum::checksum;
pub use host::{Host, Store};
pub use quirk::Quirk;
pub use registry::{PLATFORMS, Platform, Release, Workplace, platform_of, platforms};
pub use spec::Spec;
pub use table::Table;
pub use world::{Meta, Patch, World};
