//! Resources: inside a module, as written, in one module instance, and one instance of them.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{InstanceKey, ModuleAddr, ModulePath};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Data,
    Ephemeral,
    Managed,
}

/// A resource as its own module calls it: `data.local_file.key`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ResourceName {
    pub mode: Mode,
    pub type_name: Arc<str>,
    pub name: Arc<str>,
}

/// A resource block, with no keys anywhere: `module.net.random_pet.name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConfigAddr {
    pub module: ModulePath,
    pub resource: ResourceName,
}

/// All instances of a resource in one module instance: `module.net["a"].random_pet.name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceAddr {
    pub module: ModuleAddr,
    pub resource: ResourceName,
}

/// `module.net["a"].random_pet.name[0]`. It reads as its [`ResourceAddr`], which the instances of
/// a resource share so that they are quick to copy and to compare.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InstanceAddr {
    whole: Arc<ResourceAddr>,
    pub key: InstanceKey,
}

impl Mode {
    /// As state and plans spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
            Self::Managed => "managed",
        }
    }

    /// The word that opens its block.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Managed => "resource",
            other => other.name(),
        }
    }
}

impl Deref for InstanceAddr {
    type Target = ResourceAddr;

    fn deref(&self) -> &ResourceAddr {
        &self.whole
    }
}

impl Ord for InstanceAddr {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let are_siblings = Arc::ptr_eq(&self.whole, &other.whole);
        match (&self.key, &other.key) {
            (InstanceKey::Index(a), InstanceKey::Index(b)) if are_siblings => a.cmp(b),
            (a, b) if are_siblings => a.cmp(b),
            _ => in_full(self, other),
        }
    }
}

#[inline(never)]
fn in_full(a: &InstanceAddr, b: &InstanceAddr) -> Ordering {
    (&a.whole, &a.key).cmp(&(&b.whole, &b.key))
}

impl PartialOrd for InstanceAddr {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for ResourceName {
    fn cmp(&self, other: &Self) -> Ordering {
        let text = |a: &Arc<str>, b: &Arc<str>| {
            if Arc::ptr_eq(a, b) {
                Ordering::Equal
            } else {
                a.cmp(b)
            }
        };
        (self.mode.cmp(&other.mode))
            .then_with(|| text(&self.type_name, &other.type_name))
            .then_with(|| text(&self.name, &other.name))
    }
}

impl PartialOrd for ResourceName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl ResourceName {
    pub fn new(mode: Mode, type_name: impl Into<Arc<str>>, name: impl Into<Arc<str>>) -> Self {
        Self {
            mode,
            type_name: type_name.into(),
            name: name.into(),
        }
    }

    /// The provider's local name when the block names none: `random` for `random_pet`.
    pub fn implied_provider(&self) -> &str {
        self.type_name.split('_').next().unwrap_or_default()
    }
}

impl ResourceAddr {
    pub fn instance(&self, key: InstanceKey) -> InstanceAddr {
        InstanceAddr::new(self.module.clone(), self.resource.clone(), key)
    }

    pub fn config(&self) -> ConfigAddr {
        ConfigAddr {
            module: self.module.path(),
            resource: self.resource.clone(),
        }
    }
}

impl InstanceAddr {
    pub fn new(module: ModuleAddr, resource: ResourceName, key: InstanceKey) -> Self {
        let whole = Arc::new(ResourceAddr { module, resource });
        Self { whole, key }
    }

    pub fn with_key(&self, key: InstanceKey) -> Self {
        let whole = Arc::clone(&self.whole);
        Self { whole, key }
    }

    pub fn in_module(&self, module: ModuleAddr) -> Self {
        Self::new(module, self.resource.clone(), self.key.clone())
    }

    pub fn resource_addr(&self) -> ResourceAddr {
        ResourceAddr::clone(self)
    }

    pub fn belongs_to(&self, resource: &ResourceAddr) -> bool {
        *self.whole == *resource
    }

    pub fn is_managed(&self) -> bool {
        self.resource.mode == Mode::Managed
    }
}

impl fmt::Display for ResourceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.mode != Mode::Managed {
            write!(f, "{}.", self.mode.name())?;
        }
        f.write_str(&self.type_name)?;
        f.write_str(".")?;
        f.write_str(&self.name)
    }
}

impl fmt::Display for ConfigAddr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.module.is_root() {
            write!(f, "{}.", self.module)?;
        }
        self.resource.fmt(f)
    }
}

impl fmt::Display for ResourceAddr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.module.is_root() {
            write!(f, "{}.", self.module)?;
        }
        self.resource.fmt(f)
    }
}

impl fmt::Display for InstanceAddr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.whole.fmt(f)?;
        self.key.fmt(f)
    }
}
