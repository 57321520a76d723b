//! A resource block joined to its provider: its arguments, and the reading of data sources.

use std::cell::OnceCell;
use std::sync::Arc;

use super::expand::collect;
use super::providers::Driver;
use super::{Activity, FrameId, Operation, Outcome, Phase, Place, Repetition, Stored, Walk};
use crate::addr::{InstanceAddr, InstanceKey, Mode, ResourceAddr};
use crate::config::{Evaluator, ModuleId, Outline, Resource, decode};
use crate::diag::{Diagnostic, Diagnostics, Severity};
use crate::provider::Problem;
use crate::schema::{Attribute, Presence, Schema, Trail};
use crate::state::State;
use crate::syntax::{Body, Expr};
use crate::value::{Marks, Value};

pub struct Block<'a> {
    pub resource: &'a Resource,
    pub stored: Stored<'a>,
    outline: OnceCell<Outline>,
}

/// One instance of a block.
pub struct Site<'a> {
    pub block: &'a Block<'a>,
    pub frame: FrameId,
    pub addr: InstanceAddr,
    pub repetition: Repetition,
}

impl Block<'_> {
    /// A `check` block never stops a run, and neither does its data source.
    pub fn soften(&self, mut found: Diagnostics) -> Diagnostics {
        for diagnostic in found.iter_mut().filter(|_| self.resource.check.is_some()) {
            diagnostic.severity = Severity::Warning;
        }
        found
    }

    /// For a run that does not create every instance. References see only those that exist or are
    /// planned, and an unknown in each gap of a `count`.
    pub fn drop_absent(&self, values: &mut Vec<(InstanceKey, Value)>) {
        // These are in no state, and are unknown only until they can be opened.
        if self.resource.name.mode == Mode::Ephemeral {
            return;
        }
        values.retain(|(key, value)| value.is_known() || !matches!(key, InstanceKey::Name(_)));
        while values.last().is_some_and(|(_, value)| !value.is_known()) {
            values.pop();
        }
        for (_, gap) in values.iter_mut().filter(|(_, value)| !value.is_known()) {
            *gap = Value::unknown(self.stored.schema.implied_type());
        }
    }
}

impl Site<'_> {
    pub fn locate(&self, problem: Problem) -> Diagnostic {
        self.block.stored.locate(&self.addr, problem)
    }
}

struct Arguments<'a> {
    place: Place<'a>,
    driver: Option<Driver<'a>>,
}

impl Evaluator for Arguments<'_> {
    fn evaluate(&self, expr: &Expr, iterators: &[(Arc<str>, Value)]) -> Outcome<Value> {
        let mut place = self.place;
        place.bound = iterators;
        place.evaluate(expr)
    }

    fn hint(&self, name: &str) -> Option<String> {
        match self.driver? {
            Driver::Managed(resource) => resource.hint(name),
            Driver::Read(_) => None,
        }
    }
}

impl Place<'_> {
    pub(super) fn decode(self, body: &Body, schema: &Schema) -> Outcome<Value> {
        decode(
            body,
            schema,
            &Arguments {
                place: self,
                driver: None,
            },
        )
    }
}

impl<'a> Walk<'a> {
    pub fn block(&self, module: ModuleId, resource: &'a Resource) -> Outcome<Block<'a>> {
        let provider = self
            .engine
            .config
            .resolve_provider(module, &resource.provider);
        let stored = self
            .engine
            .stored(&provider, &resource.name, Some(resource));
        let stored = stored.map_err(|problem| problem.at(&resource.span))?;
        Ok(Block {
            resource,
            stored,
            outline: OnceCell::new(),
        })
    }

    pub fn resource_addr(&self, frame: FrameId, resource: &Resource) -> ResourceAddr {
        ResourceAddr {
            module: self.module_addr(frame).clone(),
            resource: resource.name.clone(),
        }
    }

    /// The block's instances in one instance of its module, sorted by key.
    pub fn sites<'b>(
        &mut self,
        frame: FrameId,
        block: &'b Block<'b>,
        state: &State,
    ) -> Outcome<Vec<Site<'b>>> {
        let first = state.first_of(&self.resource_addr(frame, block.resource));
        let instances = self.expand(frame, &block.resource.repeat)?.into_iter();
        let sites = instances.map(|(key, repetition)| Site {
            block,
            frame,
            addr: first.with_key(key),
            repetition,
        });
        Ok(sites.collect())
    }

    /// Makes a resource's instances visible to the references that follow.
    pub fn publish(&mut self, frame: FrameId, resource: &Resource, all: Vec<(InstanceKey, Value)>) {
        let value = collect(&resource.repeat, all);
        self.frames[frame]
            .resources
            .insert(resource.name.clone(), value);
    }

    pub fn inside<'s>(&'s self, site: &'s Site<'_>) -> Place<'s> {
        let mut place = self.at(site.frame).repeated(&site.repetition);
        place.check = site.block.resource.check.as_deref();
        place
    }

    /// The instance's arguments, once the schema and the provider have accepted them.
    pub fn arguments(&mut self, site: &Site<'_>) -> Outcome<Value> {
        self.observer.considering(&site.addr);
        let Block {
            resource,
            stored,
            outline,
        } = site.block;
        let by = Arguments {
            place: self.inside(site),
            driver: Some(stored.driver),
        };
        let outline = outline.get_or_init(|| Outline::new(&resource.body, stored.schema, &by));
        let value = outline.decode(stored.schema, &by)?;
        let mut found = self.misused(site, &value);
        if !found.iter().any(Diagnostic::is_error) {
            let problems = stored.driver.validate(&value.unmarked_deep()).into_iter();
            found.extend(problems.map(|problem| site.locate(problem)));
        }
        self.sift(found).map(|()| value)
    }

    fn misused(&self, site: &Site<'_>, arguments: &Value) -> Vec<Diagnostic> {
        let stored = &site.block.stored;
        let mut found = Vec::new();
        stored
            .schema
            .visit(arguments, &mut |trail, attribute, value| {
                let problem = self.misuse(site.addr.resource.mode, trail, attribute, value);
                found.extend(problem.map(|diagnostic| match attribute.presence {
                    Presence::Computed if stored.provider.source.is_built_in() => {
                        Diagnostic::error(format!("{:?} attribute is read-only", name_of(trail)))
                    }
                    _ => site.locate(Problem {
                        diagnostic,
                        attribute: Some(trail.path()),
                    }),
                }));
            });
        found
    }

    fn misuse(
        &self,
        mode: Mode,
        trail: Trail<'_>,
        attribute: &Attribute,
        value: &Value,
    ) -> Option<Diagnostic> {
        let is_set = !value.is_null();
        let marks = match attribute.shape.inner() {
            Some(_) => value.marks,
            None => value.deep_marks(),
        };
        let (problem, detail) = match (attribute.presence, attribute.deprecation) {
            (Presence::Computed, _) if is_set => (
                Diagnostic::error("Invalid Configuration for Read-Only Attribute"),
                "is set by the provider alone",
            ),
            (Presence::Required, _) if !is_set => (
                Diagnostic::error("Missing Configuration for Required Attribute"),
                "is required, so it cannot be null",
            ),
            _ if marks.ephemeral && !attribute.write_only && mode != Mode::Ephemeral => (
                Diagnostic::error("Invalid use of ephemeral value"),
                "is kept in state, so it cannot take an ephemeral value",
            ),
            (_, Some(advice)) if is_set && value.is_known() => {
                return Some(Diagnostic::warning("Attribute Deprecated").detail(advice));
            }
            _ => return None,
        };
        Some(problem.detail(format!("The attribute {:?} {detail}.", name_of(trail))))
    }

    /// Reads a data source, or opens an ephemeral resource.
    pub fn read(&mut self, site: &Site<'_>, arguments: &Value) -> Outcome<Value> {
        let stored = &site.block.stored;
        let Driver::Read(source) = stored.driver else {
            return Err(Diagnostic::error("Only data sources can be read").into());
        };
        let is_data = site.addr.resource.mode == Mode::Data;
        let operation = if is_data {
            Operation::Read
        } else {
            Operation::Open
        };
        let activity = Activity::on(operation, &site.addr);
        let answer = self.call(activity, &stored.absent(), || {
            source.read(&arguments.unmarked_deep())
        })?;
        let value = stored.marked_like(answer.map_err(|problem| site.locate(problem))?, arguments);
        if is_data {
            stored.check_storable(&site.addr, &value)?;
        }
        self.observer.finished(
            activity,
            &if is_data {
                value.clone()
            } else {
                stored.absent()
            },
        );
        Ok(value)
    }

    /// Opens an ephemeral resource, unless its arguments are still unknown.
    pub fn open(&mut self, site: &Site<'_>) -> Outcome<Value> {
        self.check_preconditions(site)?;
        let arguments = self.arguments(site)?;
        let value = if arguments.is_wholly_known() && self.run.phase != Phase::Inspect {
            self.open.push(site.addr.clone());
            self.read(site, &arguments)?
        } else {
            Value::unknown(site.block.stored.schema.implied_type())
        };
        let value = value.with_marks(Marks::EPHEMERAL);
        self.check_postconditions(site, &value).map(|()| value)
    }

    pub fn close_all(&mut self) {
        let nothing = Value::dynamic();
        while let Some(addr) = self.open.pop() {
            let activity = Activity::on(Operation::Close, &addr);
            if self.call(activity, &nothing, || ()).is_ok() {
                self.observer.finished(activity, &nothing);
            }
        }
    }
}

fn name_of(trail: Trail<'_>) -> String {
    trail.path().to_string().trim_start_matches('.').into()
}
