//! One resource type's provider, and its objects on their way in and out of state.

use std::sync::Arc;

use super::providers::Driver;
use super::{Activity, Engine, Operation, Outcome, Walk};
use crate::addr::{InstanceAddr, ProviderAddr, ResourceName};
use crate::config::Resource;
use crate::diag::Diagnostic;
use crate::provider::{self, Problem};
use crate::schema::Schema;
use crate::state::{DeposedKey, Object, State};
use crate::value::{Step, Type, Value};

pub(super) const INFINITY_HINT: &str = "Look for a division by zero, or the logarithm of zero.";

/// All that is needed to act on an object, whether or not it still has a block.
#[derive(Clone)]
pub struct Stored<'a> {
    pub provider: Arc<ProviderAddr>,
    pub schema: &'a Schema,
    pub(super) driver: Driver<'a>,
    /// Where the provider's errors are shown.
    written: Option<&'a Resource>,
}

impl<'a> Engine<'a> {
    pub fn stored(
        &self,
        provider: &ProviderAddr,
        name: &ResourceName,
        written: Option<&'a Resource>,
    ) -> Result<Stored<'a>, Diagnostic> {
        let driver = self.providers.driver(&provider.source, name)?;
        Ok(Stored {
            provider: Arc::new(provider.clone()),
            schema: driver.schema(),
            driver,
            written,
        })
    }
}

impl<'a> Stored<'a> {
    pub fn managed(&self) -> Outcome<&'a dyn provider::Resource> {
        match self.driver {
            Driver::Managed(resource) => Ok(resource),
            Driver::Read(_) => Err(Diagnostic::error("Only resources can be changed").into()),
        }
    }

    /// The object's attributes, with all their marks.
    pub fn value(&self, addr: &InstanceAddr, object: &Object) -> Outcome<Value> {
        if object.schema_version > self.schema.version {
            return Err(
                Diagnostic::error("Resource instance managed by newer provider version")
                    .detail(format!(
                        "The state of {addr} was written by a newer provider."
                    ))
                    .into(),
            );
        }
        let value = object.value(self.schema).map_err(|reason| {
            Diagnostic::error("Unable to Read Previously Saved State for UpgradeResourceState")
                .detail(format!(
                    "The state of {addr} does not fit its schema: {reason}."
                ))
                .hint("Restore the state from its backup, or remove the object with state rm.")
        })?;
        Ok(self.schema.mark(value))
    }

    /// The instance's current object, or an unknown if it has none.
    pub fn current(&self, state: &State, addr: &InstanceAddr) -> Outcome<Value> {
        match state.current(addr) {
            Some(object) => self.value(addr, object),
            None => Ok(Value::dynamic()),
        }
    }

    pub fn absent(&self) -> Value {
        Value::null(self.schema.implied_type())
    }

    /// Gives a provider's answer the marks of what it was asked about.
    pub fn marked_like(&self, answer: Value, question: &Value) -> Value {
        let marks = question.marked_paths().into_iter();
        let marked = marks.fold(answer, |answer, (path, marks)| {
            answer.with_marks_at(&path, marks)
        });
        self.schema.mark(marked)
    }

    /// Fails for an object that state could not hold.
    pub fn check_storable(&self, addr: &InstanceAddr, object: &Value) -> Outcome<()> {
        if !object.holds_infinity() {
            return Ok(());
        }
        let summary = format!(
            "failed to encode {addr} in state: failed to serialize value: cannot serialize infinity as JSON"
        );
        Err(Diagnostic::error(summary).hint(INFINITY_HINT).into())
    }

    /// Points a provider's complaint at the argument, or else at the block.
    pub fn locate(&self, addr: &InstanceAddr, problem: Problem) -> Diagnostic {
        let mut diagnostic = problem.diagnostic;
        diagnostic.address = Some(addr.to_string());
        let Some(written) = self.written else {
            return diagnostic;
        };
        let argument = problem.attribute.and_then(|path| match path.0.first()? {
            Step::Attribute(name) => written.argument(name),
            _ => None,
        });
        diagnostic.at(argument.as_ref().map_or(&written.span, |expr| &expr.span))
    }
}

impl Walk<'_> {
    /// Reads an object back from the target. `None` if it is gone.
    pub fn refresh(
        &mut self,
        stored: &Stored<'_>,
        (addr, deposed): (&InstanceAddr, Option<&DeposedKey>),
        known: &Value,
    ) -> Outcome<Option<Value>> {
        let activity = Activity {
            operation: Operation::Refresh,
            addr,
            deposed,
        };
        let resource = stored.managed()?;
        let real = self.call(activity, known, || resource.read(&known.unmarked_deep()))?;
        let real = real.map_err(|problem| stored.locate(addr, problem))?;
        let real = real.map(|real| stored.marked_like(real, known));
        (self.observer).finished(
            activity,
            real.as_ref().unwrap_or(&Value::null(Type::Dynamic)),
        );
        Ok(real)
    }

    /// Fetches an object by its id, and then reads the rest of it.
    pub fn import(&mut self, stored: &Stored<'_>, addr: &InstanceAddr, id: &str) -> Outcome<Value> {
        let activity = Activity::on(Operation::PrepareImport, addr);
        let resource = stored.managed()?;
        let asked = Value::object([("id", id.into())]);
        let stub = self.call(activity, &asked, || resource.import(id))?;
        let stub = stored
            .schema
            .mark(stub.map_err(|problem| problem.diagnostic)?);
        self.observer.finished(activity, &stub);
        self.refresh(stored, (addr, None), &stub)?.ok_or_else(|| {
            Diagnostic::error("Cannot import non-existent remote object")
                .detail(format!(
                    "No object with the id {id:?} exists to become {addr}."
                ))
                .hint("Check the id, or let apply create the object.")
                .into()
        })
    }
}
