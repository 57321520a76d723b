//! What a plan says: an action for each object, with its reason.
//!
//! These types are also the format of a saved plan.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::stored;
use crate::addr::{InstanceAddr, ModuleAddr, ProviderAddr, Target};
use crate::state::{DeposedKey, State};
use crate::value::{Path, Value};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub goal: Goal,
    pub skip_refresh: bool,
    pub targets: Vec<Target>,
    pub replace: Vec<InstanceAddr>,
    /// Write a block for each import that has none.
    pub generate_config: bool,
    /// A test is torn down in spite of `prevent_destroy`.
    pub unprotected: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    #[default]
    Normal,
    Destroy,
    RefreshOnly,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub goal: Goal,
    pub targets: Vec<Target>,
    /// The root variables, without marks and without the ephemeral ones.
    #[serde(with = "stored::values")]
    pub variables: BTreeMap<Arc<str>, Value>,
    /// Ephemeral variables that were set, and so must be given again to apply.
    pub ephemeral_variables: Vec<Arc<str>>,
    /// What `plantimestamp()` gave.
    #[serde(with = "stored::time")]
    pub timestamp: DateTime<Utc>,
    /// The state after moves, imports and refresh. Apply starts from it.
    #[serde(with = "stored::state")]
    pub refreshed: State,
    pub drift: Vec<Drift>,
    /// State changes with no action to show for it: by refresh, or because a destroy drops data sources.
    #[serde(default)]
    pub restated: bool,
    /// Sorted by address, no-ops included. A data source appears only if it is read at apply.
    pub changes: Vec<Change>,
    pub outputs: BTreeMap<String, OutputChange>,
    /// Planning failed part way, so the plan may be shown but not applied.
    pub errored: bool,
}

/// `before` and `after` carry every sensitive mark, those of the schema too. A side that does not
/// exist is null.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub addr: InstanceAddr,
    pub deposed: Option<DeposedKey>,
    pub moved_from: Option<InstanceAddr>,
    pub provider: Arc<ProviderAddr>,
    pub action: Action,
    #[serde(with = "stored::value")]
    pub before: Value,
    #[serde(with = "stored::value")]
    pub after: Value,
    pub forcing_replacement: Vec<Path>,
    pub import: Option<Box<Import>>,
    /// Its `replace_triggered_by` fired, whether or not there is an object to replace.
    #[serde(default)]
    pub triggered: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Import {
    pub id: String,
    /// A whole `resource` block, for an import that had none.
    pub generated_config: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    NoOp,
    Create,
    Read(WhyDeferred),
    Update,
    Replace(Order, WhyReplaced),
    Delete(WhyDeleted),
    /// Dropped from state and left in place.
    Forget(WhyDeleted),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    DeleteFirst,
    CreateFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WhyDeferred {
    ConfigUnknown,
    DependencyPending,
    /// It belongs to a `check` block, so it is read again after apply.
    Checked,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WhyReplaced {
    Tainted,
    Requested,
    TriggeredBy(InstanceAddr),
    /// See [`Change::forcing_replacement`].
    CannotUpdate,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WhyDeleted {
    /// The plan's goal is to destroy.
    Requested,
    Deposed,
    NoBlock,
    /// It was moved to an address that has no block.
    NoMoveTarget,
    NoModule(ModuleAddr),
    /// Its key is not of the kind that the block now uses.
    WrongRepetition,
    IndexOutOfRange,
    KeyNotInMap,
}

/// An object that refresh found changed, or gone if `after` is null. One that only moved is listed
/// too, with equal sides.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drift {
    pub addr: InstanceAddr,
    pub moved_from: Option<InstanceAddr>,
    pub provider: Arc<ProviderAddr>,
    #[serde(with = "stored::value")]
    pub before: Value,
    #[serde(with = "stored::value")]
    pub after: Value,
    /// The attributes to report: none hides the drift, and an empty path shows the whole object.
    pub relevant: Vec<Path>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OutputChange {
    pub action: OutputAction,
    /// Without marks, like `after`.
    #[serde(with = "stored::value")]
    pub before: Value,
    #[serde(with = "stored::value")]
    pub after: Value,
    pub was_sensitive: bool,
    pub sensitive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OutputAction {
    NoOp,
    Create,
    Update,
    Delete,
}

impl Change {
    /// A move or an import counts, even with no action.
    pub fn does_something(&self) -> bool {
        self.action != Action::NoOp || self.moved_from.is_some() || self.import.is_some()
    }
}

impl Plan {
    /// The change to an instance's current object.
    pub fn change(&self, addr: &InstanceAddr) -> Option<&Change> {
        let first = self.changes.partition_point(|change| change.addr < *addr);
        (self.changes.get(first)).filter(|change| change.addr == *addr && change.deposed.is_none())
    }

    /// Whether applying it would change anything.
    pub fn has_changes(&self) -> bool {
        match self.goal {
            Goal::RefreshOnly => self.restated,
            Goal::Normal => self.lists_changes(),
            Goal::Destroy => self.lists_changes() || self.restated,
        }
    }

    /// A refresh-only plan can list a change that it cannot make: an output that is not yet known.
    pub fn lists_changes(&self) -> bool {
        let mut outputs = self.outputs.values();
        self.changes.iter().any(Change::does_something)
            || outputs.any(|output| output.action != OutputAction::NoOp)
    }
}
