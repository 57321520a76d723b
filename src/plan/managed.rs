//! Plans one instance of a managed resource: refresh it, compare, and choose an action.

use std::sync::Arc;

use itertools::Itertools;

use super::planner::{Heritage, Planner};
use super::{Action, Change, Goal, Import, Order, WhyReplaced};
use crate::addr::{ConfigAddr, InstanceKey};
use crate::config::Resource;
use crate::diag::Diagnostic;
use crate::engine::{Outcome, Site, refuse_remote};
use crate::state::Status;
use crate::value::Value;

struct Prior {
    value: Value,
    status: Status,
    /// Whether the object already lists just the dependencies that are written.
    is_settled: bool,
}

impl Planner<'_> {
    pub(super) fn plan_managed(&mut self, heritage: &Heritage, site: &Site<'_>) -> Outcome<Value> {
        let import = heritage.imports.get(&site.addr);
        let import = import.filter(|_| self.state.current(&site.addr).is_none());
        let prior = match import {
            Some(id) => Some(Prior {
                value: self.import(&site.block.stored, &site.addr, id)?,
                status: Status::Ready,
                is_settled: false,
            }),
            None => self.refresh(heritage, site)?,
        };
        self.walk.check_preconditions(site)?;
        if self.options.goal == Goal::RefreshOnly {
            let value = prior.map_or_else(Value::dynamic, |prior| prior.value);
            return self.walk.check_postconditions(site, &value).map(|()| value);
        }
        let is_settled = prior.as_ref().is_some_and(|prior| prior.is_settled);
        let mut change = self.decide(heritage, site, prior)?;
        change.import = import.map(|id| {
            Box::new(Import {
                id: id.clone(),
                generated_config: None,
            })
        });
        if change.action == Action::NoOp && !is_settled {
            self.restate(site, Arc::clone(&heritage.dependencies), None);
        }
        let (after, allowed) = (
            as_referenced(site, &change),
            self.permit(site.block.resource, &change),
        );
        self.add(Some(heritage.node), change);
        allowed?;
        self.walk.check_postconditions(site, &after).map(|()| after)
    }

    fn refresh(&mut self, heritage: &Heritage, site: &Site<'_>) -> Outcome<Option<Prior>> {
        let Some(value) = self.refresh_object(&site.block.stored, &site.addr, None)? else {
            return Ok(None);
        };
        let dependencies = self.dependencies_until_applied(site, &heritage.dependencies);
        let creates_first = self.creates_first.covers(heritage.node, &site.addr.key);
        let is_settled = Arc::ptr_eq(&dependencies, &heritage.dependencies);
        let status = self.restate(site, dependencies, Some(creates_first));
        Ok(status.map(|status| Prior {
            value,
            status,
            is_settled,
        }))
    }

    /// Until it is applied, an object may still rely on what it used to refer to. A new dependency
    /// that reverses a stored one is left out, as the stored one is what the objects were built by.
    fn dependencies_until_applied(
        &self,
        site: &Site<'_>,
        written: &Arc<[ConfigAddr]>,
    ) -> Arc<[ConfigAddr]> {
        let before = &self.moves.state;
        let stored = before
            .current(&site.addr)
            .map(|object| &object.dependencies);
        let Some(stored) = stored.filter(|stored| *stored != written) else {
            return Arc::clone(written);
        };
        let own = site.addr.config();
        let is_reversal = |block: &ConfigAddr| {
            let first = self
                .stored
                .get(block)
                .and_then(|all| all.first()?.1.current.as_ref());
            first.is_some_and(|object| object.dependencies.contains(&own))
        };
        let all = stored
            .iter()
            .chain(written.iter().filter(|block| !is_reversal(block)));
        all.sorted_by_cached_key(ToString::to_string)
            .dedup()
            .cloned()
            .collect()
    }

    /// Gives the status of the current object, if there is one.
    fn restate(
        &mut self,
        site: &Site<'_>,
        dependencies: Arc<[ConfigAddr]>,
        creates_first: Option<bool>,
    ) -> Option<Status> {
        let object = self.state.instances.get_mut(&site.addr)?.current.as_mut()?;
        let creates_first = creates_first.unwrap_or(object.create_before_destroy);
        // An object is shared with the stored state until it differs.
        if object.dependencies != dependencies || object.create_before_destroy != creates_first {
            let object = Arc::make_mut(object);
            (object.dependencies, object.create_before_destroy) = (dependencies, creates_first);
        }
        Some(object.status)
    }

    fn decide(
        &mut self,
        heritage: &Heritage,
        site: &Site<'_>,
        prior: Option<Prior>,
    ) -> Outcome<Change> {
        let trigger = self.find_trigger(site)?;
        let arguments = self.walk.arguments(site)?;
        let mut change = self.blank_change(&site.addr, &site.block.stored);
        change.triggered = trigger.is_some();
        let Some(Prior {
            value: before,
            status,
            ..
        }) = prior
        else {
            change.after = site.propose(None, &arguments)?.value;
            return Ok(Change {
                action: Action::Create,
                ..change
            });
        };
        let mut why = trigger.map(WhyReplaced::TriggeredBy);
        if status == Status::Tainted {
            why = why.or(Some(WhyReplaced::Tainted));
        } else {
            let update = site.propose(Some(&before), &arguments)?;
            let requested = self.options.replace.contains(&site.addr);
            let forced = !update.forcing_replacement.is_empty();
            why = (why.or(requested.then_some(WhyReplaced::Requested)))
                .or(forced.then_some(WhyReplaced::CannotUpdate));
            (change.after, change.forcing_replacement) = (update.value, update.forcing_replacement);
        }
        change.action = match why {
            Some(why) => {
                change.after = marked_as(site.propose(None, &arguments)?.value, &change.after);
                let order = if self.creates_first.covers(heritage.node, &site.addr.key) {
                    Order::CreateFirst
                } else {
                    Order::DeleteFirst
                };
                Action::Replace(order, why)
            }
            // An unknown differs from every stored value, and so does a change of sensitivity.
            None if change.after == before => Action::NoOp,
            None => Action::Update,
        };
        Ok(Change { before, ..change })
    }

    /// As in Terraform, `prevent_destroy` also holds in the evaluation before a destroy plan.
    pub(super) fn permit(&self, resource: &Resource, change: &Change) -> Result<(), Diagnostic> {
        match (self.options.goal, &change.action) {
            (Goal::RefreshOnly, _) => return Ok(()),
            _ if self.options.unprotected => return Ok(()),
            (Goal::Normal, Action::Create | Action::Replace(..)) => {
                resource.provisioners.iter().try_for_each(refuse_remote)?;
            }
            _ => {}
        }
        protect(resource, change)
    }

    pub(super) fn warn_of_partial_replace(&mut self, sites: &[Site<'_>]) {
        let whole = sites
            .first()
            .filter(|site| site.addr.key != InstanceKey::Single);
        let whole = whole.map(|site| site.addr.with_key(InstanceKey::Single));
        if let Some(whole) = whole.filter(|whole| self.options.replace.contains(whole)) {
            self.walk.diagnostics.push(
                Diagnostic::warning("Incompletely-matched force-replace resource instance")
                    .detail(format!(
                        "-replace takes one instance, and {whole} has keys."
                    ))
                    .hint(format!("Name one, such as {}.", sites[0].addr)),
            );
        }
    }
}

/// Terraform marks a replacement as it did the update that it first tried, so an ignored argument
/// is not sensitive. That is followed only for one still unknown, which cannot give a secret away.
fn marked_as(mut fresh: Value, update: &Value) -> Value {
    for (name, tried) in update.fields().into_iter().flat_map(|fields| fields.iter()) {
        let unknown = fresh.get(name).filter(|found| !found.is_known());
        if let Some(plain) = unknown
            .filter(|_| !tried.deep_marks().any())
            .map(Value::unmarked_deep)
        {
            fresh.set(name, plain);
        }
    }
    fresh
}

/// While it plans a replacement, Terraform forgets which attributes the schema calls sensitive.
/// That is followed only for those still unknown, which cannot give a secret away.
fn as_referenced(site: &Site<'_>, change: &Change) -> Value {
    let mut value = change.after.clone();
    if matches!(&change.action, Action::Replace(_, why) if *why != WhyReplaced::Tainted) {
        let attributes = site.block.stored.schema.attributes.iter();
        for (name, _) in attributes.filter(|(_, found)| found.sensitive && found.is_computed()) {
            if let Some(unknown) = change.after.get(name).filter(|found| !found.is_known()) {
                value.set(name, unknown.unmarked_deep());
            }
        }
    }
    value
}

pub(super) fn protect(resource: &Resource, change: &Change) -> Result<(), Diagnostic> {
    let destroys = matches!(change.action, Action::Delete(_) | Action::Replace(..));
    if !(destroys && change.deposed.is_none() && resource.lifecycle.prevent_destroy) {
        return Ok(());
    }
    Err(Diagnostic::error("Instance cannot be destroyed")
        .at(&resource.span)
        .detail(format!(
            "Resource {} has lifecycle.prevent_destroy set, but the plan calls for this resource \
             to be destroyed.",
            change.addr
        ))
        .hint("Turn prevent_destroy off, or narrow the plan with -target."))
}
