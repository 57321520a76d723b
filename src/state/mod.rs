//! What Terraform remembers: every object it manages, the root outputs and the check results.
//!
//! Attributes stay as the JSON that was stored until a schema is at hand, so that objects of
//! providers that driftlab lacks survive a round trip.

mod attributes;
mod checks;
mod document;
mod object;
mod snapshot;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::addr::{InstanceAddr, InstanceKey, ProviderAddr, ResourceAddr};
use crate::value::Value;
use document::StoredOutput;

pub use checks::{CheckKind, CheckResult, CheckStatus, CheckedObject};
pub use object::{Object, Status};
pub use snapshot::Snapshot;

/// The Terraform release whose behaviour driftlab follows.
pub const TERRAFORM_VERSION: &str = "1.15.5";

/// Eight hexadecimal digits.
pub type DeposedKey = Arc<str>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub instances: BTreeMap<InstanceAddr, Instance>,
    pub outputs: BTreeMap<String, Output>,
    pub checks: Vec<CheckResult>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub provider: Arc<ProviderAddr>,
    pub current: Option<Arc<Object>>,
    /// Objects that were replaced under `create_before_destroy` and are still to be deleted.
    pub deposed: BTreeMap<DeposedKey, Arc<Object>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredOutput", try_from = "StoredOutput")]
pub struct Output {
    /// Without marks.
    pub value: Value,
    pub sensitive: bool,
}

impl State {
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty() && self.outputs.is_empty()
    }

    /// Whether something in it is marked sensitive, or describes a machine or an account, whose
    /// settings often carry a password that nothing marks.
    pub fn may_hold_secrets(&self) -> bool {
        let may_be_secret = |instance: &Instance| {
            let mut objects = instance.objects();
            !instance.provider.source.is_utility()
                || objects.any(|(_, object)| !object.sensitive_paths.is_empty())
        };
        self.outputs.values().any(|output| output.sensitive)
            || self.instances.values().any(may_be_secret)
    }

    pub fn current(&self, addr: &InstanceAddr) -> Option<&Arc<Object>> {
        self.instances.get(addr)?.current.as_ref()
    }

    pub fn instances_of<'a>(
        &'a self,
        resource: &'a ResourceAddr,
    ) -> impl Iterator<Item = (&'a InstanceAddr, &'a Instance)> {
        self.instances
            .range(resource.instance(InstanceKey::Single)..)
            .take_while(|(addr, _)| addr.belongs_to(resource))
    }

    /// An address of the resource. The stored instances are found quickly by those made from it.
    pub fn first_of(&self, resource: &ResourceAddr) -> InstanceAddr {
        match self.instances_of(resource).next() {
            Some((addr, _)) => addr.clone(),
            None => resource.instance(InstanceKey::Single),
        }
    }

    /// Stores the current object or a deposed one.
    pub fn put(
        &mut self,
        addr: &InstanceAddr,
        deposed: Option<&DeposedKey>,
        provider: &Arc<ProviderAddr>,
        object: impl Into<Arc<Object>>,
    ) {
        self.entry(addr.clone(), provider)
            .hold(deposed, object.into());
    }

    fn entry(&mut self, addr: InstanceAddr, provider: &Arc<ProviderAddr>) -> &mut Instance {
        match self.instances.entry(addr) {
            Entry::Vacant(place) => place.insert(Instance {
                provider: provider.clone(),
                current: None,
                deposed: BTreeMap::new(),
            }),
            Entry::Occupied(found) => {
                let instance = found.into_mut();
                instance.provider.clone_from(provider);
                instance
            }
        }
    }

    /// Takes out the current object or a deposed one. An instance goes with its last object.
    pub fn take(
        &mut self,
        addr: &InstanceAddr,
        deposed: Option<&DeposedKey>,
    ) -> Option<Arc<Object>> {
        let instance = self.instances.get_mut(addr)?;
        let taken = match deposed {
            Some(key) => instance.deposed.remove(key),
            None => instance.current.take(),
        };
        if instance.objects().next().is_none() {
            self.instances.remove(addr);
        }
        taken
    }
}

impl Instance {
    /// Gives the object that was in that place.
    fn hold(&mut self, deposed: Option<&DeposedKey>, object: Arc<Object>) -> Option<Arc<Object>> {
        match deposed {
            Some(key) => self.deposed.insert(key.clone(), object),
            None => self.current.replace(object),
        }
    }

    /// The current object, then the deposed ones.
    pub fn objects(&self) -> impl Iterator<Item = (Option<&DeposedKey>, &Arc<Object>)> {
        let current = self.current.iter().map(|object| (None, object));
        current.chain(self.deposed.iter().map(|(key, object)| (Some(key), object)))
    }
}

#[cfg(test)]
mod tests;
