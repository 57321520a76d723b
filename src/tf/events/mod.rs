//! What `plan`, `apply`, `destroy` and `refresh` print under `-json`: an event on each line.

pub mod plan;
pub mod steps;

use std::collections::BTreeMap;
use std::fmt::Display;

use chrono::{DateTime, SecondsFormat, Utc};

use super::json::{self, Json, null, serialized};
use super::render::Counts;
use super::session::Session;
use crate::addr::{InstanceAddr, ModuleAddr};
use crate::diag::Diagnostic;
use crate::state::{Output, TERRAFORM_VERSION};
use crate::value::Value;

/// The commands whose `-json` is a stream.
pub const COMMANDS: [&str; 4] = ["plan", "apply", "destroy", "refresh"];

pub struct Event(Json);

impl Event {
    pub fn new(kind: &str, message: impl Display) -> Self {
        let common = Json::new().with("@module", "terraform.ui");
        Self(common.with("type", kind))
            .with("@level", "info")
            .with("@message", message.to_string())
    }

    fn with(self, name: &str, value: impl Into<Value>) -> Self {
        Self(self.0.with(name, value))
    }

    pub fn line(self, now: DateTime<Utc>) -> String {
        let time = now.to_rfc3339_opts(SecondsFormat::Micros, true);
        self.0.with("@timestamp", time).compact()
    }
}

impl Session<'_> {
    pub fn begin_events(&mut self) {
        (self.streams_events, self.style.colour) = (true, false);
        let version = Event::new("version", format_args!("Terraform {TERRAFORM_VERSION}"));
        self.emit(
            version
                .with("terraform", TERRAFORM_VERSION)
                .with("ui", "1.3"),
        );
    }

    pub fn emit(&mut self, event: Event) {
        self.print(&event.line(self.hooks.now()));
    }

    /// A line of news, which in a stream is an event of this kind.
    pub fn tell(&mut self, kind: &str, news: &str) {
        match self.streams_events {
            true => self.emit(Event::new(kind, news)),
            false => self.say(news),
        }
    }
}

pub fn diagnostic(found: &Diagnostic) -> Event {
    let (level, title) = match found.is_error() {
        true => ("error", "Error"),
        false => ("warn", "Warning"),
    };
    Event::new("diagnostic", format_args!("{title}: {}", found.summary))
        .with("@level", level)
        .with("diagnostic", json::diagnostic::diagnostic(found))
}

pub fn summary(operation: &str, message: impl Display, counts: &Counts) -> Event {
    let changes = Json::new()
        .with("add", counts.adds)
        .with("change", counts.changes)
        .with("import", counts.imports)
        .with("remove", counts.destroys)
        .with("action_invocation", 0_usize)
        .with("operation", operation);
    Event::new("change_summary", message).with("changes", changes)
}

/// A sensitive output is given without its value.
pub fn outputs(outputs: &BTreeMap<String, Output>) -> Event {
    outputs_event(outputs, |Output { value, sensitive }| {
        Json::new()
            .with("sensitive", *sensitive)
            .with("type", serialized(&value.type_of()))
            .maybe("value", (!sensitive).then(|| value.clone()))
    })
}

fn outputs_event<T>(outputs: &BTreeMap<String, T>, describe: impl Fn(&T) -> Json) -> Event {
    let described = (outputs.iter()).fold(Json::new(), |all, (name, output)| {
        all.with(name, describe(output))
    });
    Event::new("outputs", format_args!("Outputs: {}", outputs.len())).with("outputs", described)
}

fn resource(addr: &InstanceAddr) -> Json {
    let local = addr.in_module(ModuleAddr::default());
    let key = (!addr.key.is_single()).then(|| serialized(&addr.key));
    Json::new()
        .with("addr", addr.to_string())
        .with("module", addr.module.to_string())
        .with("resource", local.to_string())
        .with("implied_provider", addr.resource.implied_provider())
        .with("resource_type", addr.resource.type_name.clone())
        .with("resource_name", addr.resource.name.clone())
        .with("resource_key", key.unwrap_or_else(null))
}
