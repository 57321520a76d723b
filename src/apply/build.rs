//! Creates and updates objects, and reads the data sources that had to wait.
//!
//! Each is evaluated and planned again, now that the values upstream are real.

use std::sync::Arc;

use super::Applier;
use crate::addr::{ConfigAddr, InstanceKey};
use crate::config::When;
use crate::diag::Diagnostic;
use crate::engine::{Activity, Operation, Outcome, Proposal, Provisioned, Site};
use crate::plan::{Action, Change, Order};
use crate::state::{DeposedKey, Object, Status};
use crate::value::{Data, Path, Value};

/// What state keeps with each of a block's objects, for the day that the block is gone.
pub(super) struct Record {
    pub dependencies: Arc<[ConfigAddr]>,
    pub creates_first: bool,
}

impl Applier<'_> {
    pub(super) fn read(&mut self, site: &Site<'_>, change: &Change) -> Outcome<Value> {
        let stored = &site.block.stored;
        let arguments = self.walk.arguments(site)?;
        let read = self.walk.read(site, &arguments);
        self.walk.survive()?;
        // State lists the data source of a `check` block even if it could not be read.
        let unread = site.block.resource.check.as_ref().map(|_| &change.after);
        if let Some(value) = read.as_ref().ok().or(unread) {
            self.state.put(
                &site.addr,
                None,
                &stored.provider,
                Object::new(value, stored.schema),
            );
            self.record(&site.addr)?;
        }
        read
    }

    /// Also gives the key of the object that the new one has deposed.
    pub(super) fn create(
        &mut self,
        site: &Site<'_>,
        change: &Change,
        record: &Record,
    ) -> Outcome<(Value, Option<DeposedKey>)> {
        let deletes_first = matches!(change.action, Action::Replace(Order::DeleteFirst, _));
        if deletes_first && self.state.current(&site.addr).is_some() {
            // Its deletion failed or was skipped, and that has been reported.
            return Err(Vec::new());
        }
        let stored = &site.block.stored;
        let (proposal, resource) = (self.plan_again(site, None, change)?, stored.managed()?);
        let activity = Activity::on(Operation::Create, &site.addr);
        let result = self.walk.call(activity, &stored.absent(), || {
            resource.create(&proposal.request)
        })?;
        let (made, failure) = match result {
            Ok(made) => (made, None),
            Err(failure) => match (failure.left_behind, site.locate(failure.problem)) {
                (Some(left), problem) => (left, Some(problem)),
                (None, problem) => return Err(problem.into()),
            },
        };
        let (value, deposed) = (accepted(site, made, &proposal), self.depose(site));
        let provisioners = &site.block.resource.provisioners;
        // Tainted until it is known to be whole, so that a crash in a provisioner leaves it so.
        if failure.is_some() || provisioners.iter().any(|found| found.when == When::Create) {
            self.store(site, &value, record, Status::Tainted)?;
            failure.map_or(Ok(()), Err)?;
            if site.addr.key == InstanceKey::Single {
                // A provisioner may name its own resource, in place of `self`.
                self.walk.publish(
                    site.frame,
                    site.block.resource,
                    vec![(InstanceKey::Single, value.clone())],
                );
            }
            self.walk
                .provision(provisioners, When::Create, &Provisioned::at(site, &value))?;
        }
        self.store(site, &value, record, Status::Ready)?;
        self.walk.observer.finished(activity, &value);
        Ok((value, deposed))
    }

    pub(super) fn update(
        &mut self,
        site: &Site<'_>,
        change: &Change,
        record: &Record,
    ) -> Outcome<Value> {
        let (stored, before) = (&site.block.stored, &change.before);
        let proposal = self.plan_again(site, Some(before), change)?;
        if let Some(path) = proposal.forcing_replacement.first() {
            return Err(inconsistent(site, path, "now needs a replacement").into());
        }
        if proposal.value == *before {
            return Ok(proposal.value);
        }
        let (activity, resource) = (
            Activity::on(Operation::Update, &site.addr),
            stored.managed()?,
        );
        let prior = before.unmarked_deep();
        // A change of sensitivity alone is no business of the provider's.
        let update = || match proposal.value.same_as(before) {
            true => Ok(prior.clone()),
            false => resource.update(&prior, &proposal.request),
        };
        match self.walk.call(activity, before, update)? {
            Ok(made) => {
                let value = accepted(site, made, &proposal);
                self.store(site, &value, record, Status::Ready)?;
                self.walk.observer.finished(activity, &value);
                Ok(value)
            }
            Err(failure) => {
                if let Some(left) = failure.left_behind {
                    self.store(
                        site,
                        &accepted(site, left, &proposal),
                        record,
                        Status::Ready,
                    )?;
                }
                Err(site.locate(failure.problem).into())
            }
        }
    }

    fn plan_again(
        &mut self,
        site: &Site<'_>,
        prior: Option<&Value>,
        change: &Change,
    ) -> Outcome<Proposal> {
        let proposal = site.propose(prior, &self.walk.arguments(site)?)?;
        match broken_promise(&change.after, &proposal.value) {
            Some(path) => {
                Err(inconsistent(site, &path, "is no longer what the plan showed").into())
            }
            None => Ok(proposal),
        }
    }

    fn depose(&mut self, site: &Site<'_>) -> Option<DeposedKey> {
        let instance = self.state.instances.get_mut(&site.addr)?;
        let old = instance.current.take()?;
        let mut keys =
            std::iter::repeat_with(|| hex::encode(self.walk.run.random_bytes::<4>()).into());
        let key: DeposedKey = keys.find(|key| !instance.deposed.contains_key(key))?;
        instance.deposed.insert(key.clone(), old);
        Some(key)
    }

    fn store(
        &mut self,
        site: &Site<'_>,
        value: &Value,
        record: &Record,
        status: Status,
    ) -> Outcome<()> {
        let stored = &site.block.stored;
        let object = match self.state.current(&site.addr) {
            Some(earlier) => earlier.with_value(value, stored.schema),
            None => Object::new(value, stored.schema),
        };
        let object = Object {
            status,
            dependencies: Arc::clone(&record.dependencies),
            create_before_destroy: record.creates_first,
            ..object
        };
        self.state.put(&site.addr, None, &stored.provider, object);
        self.record(&site.addr)
    }
}

/// A provider's answer as state may hold it.
fn accepted(site: &Site<'_>, answer: Value, proposal: &Proposal) -> Value {
    let stored = &site.block.stored;
    let known = stored.schema.without_write_only(answer.unknown_as_null());
    stored.marked_like(known, &proposal.value)
}

/// The first place where something that the plan knew has turned out otherwise.
fn broken_promise(planned: &Value, actual: &Value) -> Option<Path> {
    let holds = match &planned.data {
        Data::Unknown(_) => true,
        Data::Null(_) => actual.is_null(),
        Data::Set(..) => !planned.is_wholly_known() || planned.same_as(actual),
        Data::Bool(_) | Data::Number(_) | Data::String(_) => planned.data == actual.data,
        _ if planned.elements().count() != actual.elements().count() => false,
        _ => {
            let mut inside = planned.elements().zip(actual.elements()).enumerate();
            return inside.find_map(|(at, (promised, actual))| {
                let mut path = broken_promise(promised, actual)?;
                path.0.insert(0, planned.children().nth(at)?.0);
                Some(path)
            });
        }
    };
    (!holds).then(Path::default)
}

fn inconsistent(site: &Site<'_>, path: &Path, what: &str) -> Diagnostic {
    Diagnostic::error("Provider produced inconsistent final plan")
        .detail(format!("{}{path} {what}.", site.addr))
        .hint("Something that it reads, such as a file, has changed since the plan. Plan again.")
}
