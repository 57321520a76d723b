//! The resource attributes that a plan draws on, however indirectly. They decide which drift is shown.
//!
//! As in Terraform, references are read and not evaluated: one whose key is not a literal names the
//! address without a key.

use std::collections::{BTreeMap, BTreeSet};

use super::{Action, Goal, OutputAction, Plan};
use crate::addr::{InstanceAddr, InstanceKey, ModuleAddr};
use crate::config::{Config, Module, ModuleId, ROOT, Reference, Repeat, Subject};
use crate::syntax::Traversal;
use crate::value::{Path, Step};

/// An empty path stands for the whole object.
pub fn relevant_attributes(config: &Config, plan: &Plan) -> BTreeMap<InstanceAddr, BTreeSet<Path>> {
    let mut pending = starting_points(config, plan);
    let (mut seen, mut found) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<_>>::new());
    while let Some((module, traversals)) = pending.pop() {
        for reference in traversals.iter().flat_map(Reference::parse) {
            let (key, path) = (reference.key().unwrap_or_default(), reference.path());
            let subject = reference.subject.clone();
            if !seen.insert((module.clone(), subject, key.clone(), path.clone())) {
                continue;
            }
            pending.extend(behind(config, &module, &reference));
            if let Subject::Resource(resource) = reference.subject {
                let addr = InstanceAddr::new(module.clone(), resource, key);
                found.entry(addr).or_default().insert(path);
            }
        }
    }
    found
}

/// References, with the module instance that they are written in.
type Written = (ModuleAddr, Vec<Traversal>);

fn starting_points(config: &Config, plan: &Plan) -> Vec<Written> {
    let changing = (plan.changes.iter()).filter(|change| change.action != Action::NoOp);
    let blocks: BTreeSet<_> = changing.map(|change| change.addr.resource_addr()).collect();
    let resources = blocks.into_iter().filter_map(|addr| {
        let references = config.resource(&addr.config())?.value_references();
        Some((addr.module, references))
    });
    let outputs = (plan.outputs.iter())
        .filter(|(_, change)| change.action != OutputAction::NoOp)
        .filter_map(|(name, _)| config.root().outputs.get(name.as_str()))
        .map(|output| (ModuleAddr::default(), output.value.references()));
    // State has no outputs of child modules, so to Terraform they are always new.
    let children = child_modules(config, plan).into_iter();
    let children = children.map(|(id, addr)| (addr, behind_outputs(config.module(id), None)));
    resources.chain(outputs).chain(children).collect()
}

/// The instances whose outputs were planned. The keys of a repeated call come from its objects.
fn child_modules(config: &Config, plan: &Plan) -> Vec<(ModuleId, ModuleAddr)> {
    if plan.goal == Goal::Destroy {
        return Vec::new();
    }
    let is_whole = plan.targets.is_empty();
    let staying = (plan.changes.iter())
        .filter(|change| !matches!(change.action, Action::Delete(_) | Action::Forget(_)))
        .map(|change| &change.addr);
    let unlisted =
        (plan.refreshed.instances.keys()).filter(|addr| is_whole && plan.change(addr).is_none());
    let mut children = BTreeMap::<_, BTreeSet<_>>::new();
    for addr in staying.chain(unlisted) {
        let mut module = addr.module.clone();
        while let Some(parent) = module.parent() {
            children.entry(parent.clone()).or_default().insert(module);
            module = parent;
        }
    }
    let (mut found, mut pending) = (Vec::new(), vec![(ROOT, ModuleAddr::default())]);
    while let Some((id, addr)) = pending.pop() {
        let mut instances = children.remove(&addr).unwrap_or_default();
        for (name, &child) in config.modules[id].children.iter().filter(|_| is_whole) {
            let once =
                (config.caller(child)).is_some_and(|(_, it)| matches!(it.repeat, Repeat::Once));
            if once || config.module(child).resources.is_empty() {
                instances.insert(addr.child(name.clone(), InstanceKey::Single));
            }
        }
        for instance in instances {
            let instance = config.find(&instance.path()).map(|id| (id, instance));
            found.extend(instance.clone());
            pending.extend(instance);
        }
    }
    found
}

/// What the value of a reference is made from.
fn behind(config: &Config, addr: &ModuleAddr, reference: &Reference<'_>) -> Option<Written> {
    let id = config.find(&addr.path())?;
    let module = config.module(id);
    Some(match &reference.subject {
        Subject::Local(name) => (addr.clone(), module.locals.get(name)?.expr.references()),
        Subject::Variable(name) => {
            let (_, call) = config.caller(id)?;
            (addr.parent()?, call.arguments.get(name)?.expr.references())
        }
        Subject::Module(name) => {
            let child = config.module(*config.modules[id].children.get(name)?);
            (
                addr.child(name.clone(), reference.key().unwrap_or_default()),
                behind_outputs(child, reference.attribute()),
            )
        }
        Subject::Resource(name) => {
            let resource = module.resources.get(name)?;
            let references = match reference.path().0.first() {
                Some(Step::Attribute(name)) => resource.references_of(name),
                _ => resource.value_references(),
            };
            (addr.clone(), references)
        }
        _ => return None,
    })
}

fn behind_outputs(module: &Module, only: Option<&str>) -> Vec<Traversal> {
    (module.outputs.values())
        .filter(|output| only.is_none_or(|name| *output.name == *name))
        .flat_map(|output| output.value.references())
        .collect()
}
