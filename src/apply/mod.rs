//! Carries out a plan, one step at a time, recording each as it finishes.
//!
//! A failure skips whatever depends on it, and everything else goes on.

mod build;
mod remove;
mod schedule;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use self::schedule::{Schedule, Step};
use crate::addr::{InstanceAddr, InstanceKey, Mode};
use crate::config::{Input, Inputs, ModuleId, Origin, ROOT, Resource};
use crate::diag::{Diagnostic, Diagnostics, Report};
use crate::engine::{
    Activity, Block, CreatesFirst, Engine, Failures, Graph, Lineage, NodeId, Observer, Operation,
    Outcome, Part, Phase, Site, Walk,
};
use crate::graph::reachable;
use crate::plan::{Action, Goal, OutputAction, Plan, Selection, store_output};
use crate::state::{DeposedKey, Output, State};
use crate::value::Value;

/// Gives the state reached, whether or not every step succeeded. Of `inputs`, only the ephemeral
/// variables are used: the plan holds the rest.
pub fn apply(
    engine: &Engine<'_>,
    plan: &Plan,
    inputs: &Inputs,
    observer: &mut dyn Observer,
    diagnostics: &mut Diagnostics,
) -> State {
    let graph = Graph::new(engine.config).report(diagnostics);
    let Some(graph) = graph
        .filter(|_| plan.goal != Goal::RefreshOnly)
        .map(Rc::new)
    else {
        return refreshed_only(plan);
    };
    let inputs = with_saved_variables(inputs, plan);
    let mut applier = Applier {
        lineage: Lineage::new(&graph, []),
        creates_first: creates_first(&graph, plan),
        selection: Selection::for_apply(&graph, plan),
        walk: Walk::new(engine, graph, Phase::Apply, &inputs, observer),
        plan,
        state: plan.refreshed.clone(),
        failures: Failures::default(),
        superseded: BTreeMap::new(),
        halted: false,
    };
    applier.walk.run.planned_at = plan.timestamp;
    applier.run();
    diagnostics.append(&mut applier.walk.diagnostics);
    if !plan.targets.is_empty() {
        diagnostics.push(
            Diagnostic::warning("Applied changes may be incomplete")
                .detail("The plan had -target, so other changes and outputs may be outstanding.")
                .hint("Plan again without it to see them."),
        );
    }
    applier.state
}

/// As in Terraform, an output whose object has gone is recorded as null.
fn refreshed_only(plan: &Plan) -> State {
    let mut state = plan.refreshed.clone();
    let unknown = plan
        .outputs
        .iter()
        .filter(|(_, output)| !output.after.is_wholly_known());
    for (name, output) in unknown.filter(|_| plan.has_changes()) {
        let (value, sensitive) = (output.after.unknown_as_null(), output.sensitive);
        state
            .outputs
            .insert(name.clone(), Output { value, sensitive });
    }
    state
}

/// At apply, an instance that has work to do stands apart from its block.
fn creates_first(graph: &Graph<'_>, plan: &Plan) -> CreatesFirst {
    let working = LazyCell::new(|| working_instances(graph, plan));
    CreatesFirst::new(
        graph,
        |_| true,
        |id, key| working.get(&id).is_some_and(|keys| keys.contains(key)),
    )
}

fn working_instances<'p>(
    graph: &Graph<'_>,
    plan: &'p Plan,
) -> BTreeMap<NodeId, BTreeSet<&'p InstanceKey>> {
    let mut working = BTreeMap::<NodeId, BTreeSet<_>>::new();
    for change in &plan.changes {
        let Some(id) = graph.resource(&change.addr.config()) else {
            continue;
        };
        let works = match (&change.action, graph.nodes[id].part) {
            (Action::NoOp, Part::Resource(resource)) => resource.conditions().next().is_some(),
            (action, _) => !matches!(action, Action::Delete(_) | Action::Forget(_)),
        };
        if works {
            working.entry(id).or_default().insert(&change.addr.key);
        }
    }
    working
}

fn with_saved_variables(inputs: &Inputs, plan: &Plan) -> Inputs {
    let mut inputs = inputs.clone();
    for (name, value) in &plan.variables {
        let origin = inputs
            .0
            .get(name)
            .map_or(Origin::Caller, |input| input.origin.clone());
        inputs.0.insert(
            name.clone(),
            Input {
                value: value.clone(),
                origin,
            },
        );
    }
    inputs
}

struct Applier<'a> {
    walk: Walk<'a>,
    plan: &'a Plan,
    lineage: Lineage,
    creates_first: CreatesFirst,
    selection: Selection<'a>,
    state: State,
    failures: Failures,
    /// The old objects whose successors are complete, and which may now be deleted.
    superseded: BTreeMap<InstanceAddr, DeposedKey>,
    /// A step could not be recorded, so no other may start.
    halted: bool,
}

impl<'a> Applier<'a> {
    fn run(&mut self) {
        let settled = self.settle_records();
        self.walk.note(settled);
        let schedule = Schedule::new(
            &self.walk.graph,
            &self.lineage,
            self.plan,
            self.walk.engine.providers,
        );
        let wanted = self.wanted(&schedule);
        for &id in &schedule.order {
            if self.must_stop() || self.failures.skips(&schedule.steps, id) {
                continue;
            }
            let outcome = match &schedule.steps[id] {
                Step::Evaluate => self.evaluate(id),
                Step::Delete(changes) if wanted.contains(&id) => {
                    self.commit_steps().and_then(|()| self.delete_all(changes))
                }
                Step::Delete(_) => Ok(()),
            };
            if !self.walk.note(outcome) {
                self.failures.fail(id);
            }
        }
        self.walk.close_all();
        for (name, value) in self.walk.outputs() {
            store_output(&mut self.state, name, value);
        }
        if self.plan.targets.is_empty() {
            self.state.checks = self.walk.results.for_state();
        }
    }

    /// The steps that the targets name or wait for. None waits for the old object of a dependency
    /// that was created first, so `-target` leaves that deposed, as it does in Terraform.
    fn wanted(&self, schedule: &Schedule<'_>) -> BTreeSet<NodeId> {
        let named = schedule
            .steps
            .node_indices()
            .filter(|&id| match &schedule.steps[id] {
                _ if self.plan.goal == Goal::Destroy => true,
                Step::Evaluate => self.selection.includes(id),
                Step::Delete(all) => all
                    .iter()
                    .any(|change| self.selection.reaches(&change.addr)),
            });
        reachable(&schedule.steps, named)
    }

    fn must_stop(&self) -> bool {
        self.halted || self.walk.is_stopped()
    }

    /// Does what needs no provider: imports, objects to forget, and outputs that are gone.
    fn settle_records(&mut self) -> Outcome<()> {
        let outputs = &self.plan.outputs;
        let is_gone = |name: &String| {
            outputs
                .get(name)
                .is_some_and(|o| o.action == OutputAction::Delete)
        };
        self.state.outputs.retain(|name, _| !is_gone(name));
        for change in &self.plan.changes {
            let (addr, deposed) = (&change.addr, change.deposed.as_ref());
            let (operation, object) = match (&change.action, &change.import) {
                (Action::Forget(_), _) => (Operation::Forget, change.before.clone()),
                (_, Some(import)) => (
                    Operation::Import,
                    Value::object([("id", import.id.as_str().into())]),
                ),
                _ => continue,
            };
            let activity = Activity {
                operation,
                addr,
                deposed,
            };
            self.walk.call(activity, &object, || ())?;
            if operation == Operation::Forget {
                self.state.take(addr, deposed);
            }
            self.record(addr)?;
            self.walk.observer.finished(activity, &object);
        }
        Ok(())
    }

    fn evaluate(&mut self, id: NodeId) -> Outcome<()> {
        let node = self.walk.graph.nodes[id];
        let is_root_variable = matches!(node.part, Part::Variable(_)) && node.module == ROOT;
        match node.part {
            Part::Variable(_) | Part::Local(_) | Part::Provider(_)
                if self.plan.goal == Goal::Destroy
                    && node.module == ROOT
                    && self.needs_settings() =>
            {
                // What depends on a resource cannot be told here, and must not stop a destroy.
                self.walk.evaluate(id).or(Ok(()))
            }
            _ if self.plan.goal == Goal::Destroy => Ok(()),
            _ if !is_root_variable && !self.selection.includes(id) => Ok(()),
            Part::Resource(resource) => self.apply_block(id, node.module, resource),
            _ => self.walk.evaluate(id),
        }
    }

    fn needs_settings(&self) -> bool {
        let mut providers = self.walk.engine.providers.loaded.iter();
        providers.any(|(_, provider)| provider.configure.is_some())
    }

    fn apply_block(&mut self, id: NodeId, module: ModuleId, resource: &'a Resource) -> Outcome<()> {
        let block = self.walk.block(module, resource)?;
        let lives_in_state = block.stored.managed().is_ok_and(|it| it.lives_in_state());
        if lives_in_state && resource.provisioners.is_empty() {
            self.walk.observer.gather_steps();
        } else {
            self.commit_steps()?;
        }
        self.apply_instances(id, module, &block)
    }

    /// Comes before anything that may reach beyond the state.
    fn commit_steps(&mut self) -> Outcome<()> {
        let committed = self.walk.observer.commit_steps();
        self.halted |= committed.is_err();
        Ok(committed?)
    }

    fn apply_instances(&mut self, id: NodeId, module: ModuleId, block: &Block<'_>) -> Outcome<()> {
        let dependencies = self.lineage.dependencies(id);
        for frame in self.walk.frames_of(module) {
            let sites = self.walk.sites(frame, block, &self.state)?;
            let mut values = Vec::with_capacity(sites.len());
            for site in sites {
                let record = build::Record {
                    dependencies: dependencies.clone(),
                    creates_first: self.creates_first.covers(id, &site.addr.key),
                };
                let value = self
                    .apply_instance(id, &site, &record)
                    .unwrap_or_else(|found| {
                        self.walk.diagnostics.extend(block.soften(found));
                        self.failures.fail_instance(id, &site.addr.key);
                        Value::dynamic()
                    });
                values.push((site.addr.key, value));
            }
            if !self.plan.targets.is_empty() {
                block.drop_absent(&mut values);
            }
            self.walk.publish(frame, block.resource, values);
        }
        Ok(())
    }

    /// Gives the value that references to the instance see.
    fn apply_instance(
        &mut self,
        id: NodeId,
        site: &Site<'_>,
        record: &build::Record,
    ) -> Outcome<Value> {
        if self.must_stop() {
            return Err(Vec::new());
        }
        if !self.selection.covers(id, &site.addr) {
            return site.block.stored.current(&self.state, &site.addr);
        }
        if site.addr.resource.mode == Mode::Ephemeral {
            return self.walk.open(site);
        }
        self.walk.check_preconditions(site)?;
        let change = self.plan.change(&site.addr);
        let (value, deposed) = match change.map(|change| (change, &change.action)) {
            Some((change, Action::Read(_))) => (self.read(site, change)?, None),
            Some((change, Action::Create | Action::Replace(..))) => {
                self.create(site, change, record)?
            }
            Some((change, Action::Update)) => (self.update(site, change, record)?, None),
            Some((change, Action::NoOp)) => (change.after.clone(), None),
            _ => (site.block.stored.current(&self.state, &site.addr)?, None),
        };
        self.walk.check_postconditions(site, &value)?;
        self.superseded
            .extend(deposed.map(|key| (site.addr.clone(), key)));
        Ok(value)
    }

    fn record(&mut self, addr: &InstanceAddr) -> Outcome<()> {
        let recorded = self
            .walk
            .observer
            .record(addr, self.state.instances.get(addr));
        self.halted |= recorded.is_err();
        Ok(recorded?)
    }
}
