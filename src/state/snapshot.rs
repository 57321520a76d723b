//! A state file: a state, with the lineage and serial that place it in its history.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::document::StoredResource;
use super::{CheckResult, Instance, Output, State, TERRAFORM_VERSION};
use crate::addr::InstanceAddr;
use crate::diag::Diagnostic;
use crate::value::{indented, tokens};

const VERSION: u64 = 4;
const USUAL_OBJECT_BYTES: usize = 512;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// Chosen when the first state is written, and never changed.
    pub lineage: String,
    /// Grows with each change.
    pub serial: u64,
    pub state: State,
}

#[derive(Serialize, Deserialize)]
struct Document<'a> {
    version: u64,
    #[serde(default)]
    terraform_version: String,
    #[serde(default)]
    serial: u64,
    #[serde(default)]
    lineage: String,
    outputs: Option<BTreeMap<String, Output>>,
    resources: Option<Vec<StoredResource<'a>>>,
    check_results: Option<Vec<CheckResult>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

impl Snapshot {
    /// `name` is the file's, for messages.
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let text = text.trim_start_matches('\u{feff}');
        let document = serde_json::from_str::<Document<'_>>(text);
        let version = match &document {
            Ok(document) => Some(document.version),
            Err(_) => serde_json::from_str(text)
                .ok()
                .map(|found: Versioned| found.version),
        };
        if let Some(version) = version.filter(|&version| version != VERSION) {
            return Err(Diagnostic::error("Unsupported state file format")
                .detail(format!(
                    "The state file {name} uses format version {version}, and only version {VERSION} is supported."
                ))
                .hint("It was left as it is. Use the program that wrote it."));
        }
        let document = document.map_err(|error| {
            // The place is given without an excerpt: a line of state may hold a secret.
            damaged(name, &error.to_string())
        })?;
        document.into_snapshot().map_err(|why| damaged(name, &why))
    }

    pub fn to_text(&self) -> String {
        indented(self, self.state.instances.len() * USUAL_OBJECT_BYTES)
    }
}

fn damaged(name: &str, why: &str) -> Diagnostic {
    Diagnostic::error("Unsupported state file format")
        .detail(format!("The state file {name} could not be read: {why}."))
        .hint(format!(
            "It was left as it is. Repair it, or restore the previous state from {name}.backup."
        ))
}

impl Document<'_> {
    fn into_snapshot(self) -> Result<Snapshot, String> {
        let mut state = State {
            instances: BTreeMap::new(),
            outputs: self.outputs.unwrap_or_default(),
            checks: self.check_results.unwrap_or_default(),
        };
        for resource in self.resources.into_iter().flatten() {
            resource.add_to(&mut state)?;
        }
        Ok(Snapshot {
            lineage: self.lineage,
            serial: self.serial,
            state,
        })
    }
}

impl Serialize for Snapshot {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let checks = &self.state.checks;
        let document = Document {
            version: VERSION,
            terraform_version: TERRAFORM_VERSION.into(),
            serial: self.serial,
            lineage: self.lineage.clone(),
            outputs: Some(self.state.outputs.clone()),
            resources: Some(StoredResource::group(self.state.instances.iter())),
            check_results: (!checks.is_empty()).then(|| checks.clone()),
        };
        document.serialize(out)
    }
}

/// One step of the log: all that an address holds from now on.
#[derive(Serialize, Deserialize)]
struct Step<'a> {
    address: InstanceAddr,
    resource: Option<StoredResource<'a>>,
}

impl State {
    /// A line of JSON, without its line break.
    pub fn step_line(addr: &InstanceAddr, now: Option<&Instance>) -> String {
        let step = Step {
            address: addr.clone(),
            resource: now.map(|now| StoredResource::new(&[(addr, now)])),
        };
        let line = serde_json::to_string(&step).unwrap_or_default();
        // Attributes that were read from a file still have its layout.
        match line.contains('\n') {
            true => tokens(&line).collect(),
            false => line,
        }
    }

    pub fn replay_step(&mut self, line: &[u8]) -> Result<(), String> {
        let step: Step<'_> = serde_json::from_slice(line).map_err(|error| error.to_string())?;
        self.instances.remove(&step.address);
        step.resource
            .map_or(Ok(()), |resource| resource.add_to(self))
    }
}
