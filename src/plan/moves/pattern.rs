//! Addresses as flat sequences, so that every kind of move is the replacement of a prefix.

use std::sync::Arc;

use crate::addr::{
    InstanceAddr, InstanceKey, ModuleAddr, ModulePath, ModuleStep, ResourceName, Target,
};
use crate::config::Moved;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    Module(Arc<str>),
    Resource(ResourceName),
    Key(InstanceKey),
    /// A `moved` block applies in every instance of its module.
    AnyKey,
}

pub type Pattern = Vec<Piece>;

pub struct Statement<'a> {
    pub from: Pattern,
    pub to: Pattern,
    /// How many pieces of each end name the module that holds the block.
    pub shared: usize,
    pub block: &'a Moved,
}

impl<'a> Statement<'a> {
    pub fn new(module: &ModulePath, block: &'a Moved) -> Self {
        let prefix = module
            .0
            .iter()
            .flat_map(|name| [Piece::Module(name.clone()), Piece::AnyKey]);
        let [mut from, mut to] = [&block.from, &block.to]
            .map(|end| prefix.clone().chain(of_target(end)).collect::<Pattern>());
        // With no key on either end, all instances move and keep their keys.
        let keyless = Some(&Piece::Key(InstanceKey::Single));
        if from.last() == keyless && to.last() == keyless {
            from.pop();
            to.pop();
        }
        Self {
            from,
            to,
            shared: 2 * module.0.len(),
            block,
        }
    }

    /// Where it sends an address, which must match `from`.
    pub fn destination(&self, addr: &[Piece]) -> Pattern {
        let kept = addr.iter().take(self.shared);
        let new = self.to.iter().skip(self.shared);
        kept.chain(new)
            .chain(addr.iter().skip(self.from.len()))
            .cloned()
            .collect()
    }

    /// Whether this one can bring an object to where `other` would move it on.
    pub fn feeds(&self, other: &Self) -> bool {
        let stays_inside = covers(&other.from, &self.from) && self.from.len() > other.from.len();
        overlap(&self.to, &other.from) && !stays_inside
    }
}

fn overlap(a: &[Piece], b: &[Piece]) -> bool {
    let alike = |pair| {
        matches!(
            pair,
            (&Piece::AnyKey, &Piece::Key(_)) | (&Piece::Key(_), &Piece::AnyKey)
        )
    };
    a.iter().zip(b).all(|(a, b)| a == b || alike((a, b)))
}

pub fn covers(pattern: &[Piece], addr: &[Piece]) -> bool {
    pattern.len() <= addr.len() && overlap(pattern, addr)
}

pub fn of_module(module: &ModuleAddr) -> Pattern {
    let steps = module.0.iter();
    steps
        .flat_map(|step| {
            [
                Piece::Module(step.name.clone()),
                Piece::Key(step.key.clone()),
            ]
        })
        .collect()
}

pub fn of_instance(addr: &InstanceAddr) -> Pattern {
    let mut pieces = of_module(&addr.module);
    pieces.extend([
        Piece::Resource(addr.resource.clone()),
        Piece::Key(addr.key.clone()),
    ]);
    pieces
}

fn of_target(target: &Target) -> Pattern {
    match target.clone().into_instance() {
        Some(instance) => of_instance(&instance),
        None => of_module(target.module()),
    }
}

pub fn to_instance(pieces: &[Piece]) -> Option<InstanceAddr> {
    let [modules @ .., Piece::Resource(resource), Piece::Key(key)] = pieces else {
        return None;
    };
    let steps = modules.chunks(2).map(|pair| match pair {
        [Piece::Module(name), Piece::Key(key)] => Some(ModuleStep {
            name: name.clone(),
            key: key.clone(),
        }),
        _ => None,
    });
    let module = ModuleAddr(steps.collect::<Option<_>>()?);
    Some(InstanceAddr::new(module, resource.clone(), key.clone()))
}

/// The members of a sorted collection that a pattern covers, found without reading the others.
pub fn matching<'a, I: Iterator<Item = &'a Pattern>>(
    pattern: &'a [Piece],
    starting_at: impl FnOnce(Pattern) -> I,
) -> impl Iterator<Item = &'a Pattern> {
    let fixed = pattern.iter().take_while(|piece| **piece != Piece::AnyKey);
    let fixed: Pattern = fixed.cloned().collect();
    starting_at(fixed.clone())
        .take_while(move |addr| addr.starts_with(&fixed))
        .filter(|addr| covers(pattern, addr))
}
