//! The walk that makes a plan, and what it gathers on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::imports::Imports;
use super::moves::Moves;
use super::validate::refuse_self_reference;
use super::{Action, Change, Goal, Options, Plan, Selection, drift};
use crate::addr::{ConfigAddr, InstanceAddr, Mode, ModuleAddr};
use crate::config::{Config, ModuleId, ROOT, Resource};
use crate::diag::{Diagnostic, Diagnostics};
use crate::engine::{
    CreatesFirst, Failures, Lineage, NodeId, Outcome, Part, Site, Stored, Walk, all_of,
};
use crate::state::{Instance, State};
use crate::value::Value;

pub(super) struct Planner<'a> {
    pub walk: Walk<'a>,
    pub options: &'a Options,
    pub moves: &'a Moves<'a>,
    pub lineage: Lineage,
    pub creates_first: CreatesFirst,
    pub selection: Selection<'a>,
    /// Refreshed as the walk goes.
    pub state: State,
    /// The instances that state held for each block before the walk.
    pub stored: BTreeMap<ConfigAddr, Vec<(&'a InstanceAddr, &'a Instance)>>,
    /// Every instance that the configuration has been found to make.
    pub declared: Vec<InstanceAddr>,
    /// For current objects.
    pub changes: BTreeMap<InstanceAddr, Box<Change>>,
    pub deposed_changes: Vec<Change>,
    /// For each node, the module instances in which it has a managed object that will change.
    pub pending: Vec<BTreeSet<ModuleAddr>>,
    /// For each node, whether any managed object upstream will change.
    pub pending_upstream: Vec<bool>,
}

/// What the instances of one block share.
pub(super) struct Heritage {
    pub node: NodeId,
    pub dependencies: Arc<[ConfigAddr]>,
    pub imports: Imports,
}

impl<'a> Planner<'a> {
    pub fn new(mut walk: Walk<'a>, options: &'a Options, moves: &'a Moves<'a>) -> Self {
        walk.lenient = options.goal != Goal::Normal;
        let mut stored = BTreeMap::<_, Vec<_>>::new();
        let instances = moves.state.instances.iter();
        for ((module, resource), siblings) in
            &instances.chunk_by(|&(it, _)| (&it.module, &it.resource))
        {
            let (module, resource) = (module.path(), resource.clone());
            stored
                .entry(ConfigAddr { module, resource })
                .or_default()
                .extend(siblings);
        }
        let nodes = walk.graph.nodes.node_count();
        let selection = Selection::new(&walk.graph, &options.targets);
        Self {
            creates_first: CreatesFirst::new(
                &walk.graph,
                |id| selection.includes(id),
                |_, _| false,
            ),
            lineage: Lineage::new(&walk.graph, stored.keys()),
            selection,
            walk,
            options,
            moves,
            state: State::clone(&moves.state),
            stored,
            declared: Vec::new(),
            changes: BTreeMap::new(),
            deposed_changes: Vec::new(),
            pending: vec![BTreeSet::new(); nodes],
            pending_upstream: vec![false; nodes],
        }
    }

    pub fn run(&mut self) {
        let graph = Rc::clone(&self.walk.graph);
        let mut failures = Failures::default();
        for &id in &graph.order {
            if !self.needs(id) || failures.skips(&graph.nodes, id) {
                continue;
            }
            self.pending_upstream[id.index()] = graph.nodes.neighbors(id).any(|earlier| {
                self.pending_upstream[earlier.index()] || !self.pending[earlier.index()].is_empty()
            });
            let node = graph.nodes[id];
            let outcome = match node.part {
                Part::Resource(resource) => self.plan_block(id, node.module, resource),
                _ => self.walk.evaluate(id),
            };
            if !self.walk.note(outcome) {
                failures.fail(id);
            }
        }
        let rest = all_of([self.plan_blockless(), self.plan_unwritten_imports()]);
        self.walk.note(rest);
        self.walk.close_all();
    }

    /// A destroy plan evaluates the configuration only in order to refresh.
    fn needs(&self, id: NodeId) -> bool {
        let node = self.walk.graph.nodes[id];
        let refreshes = !self.options.skip_refresh && !self.moves.state.is_empty();
        let wanted = match node.part {
            Part::Variable(_) if node.module == ROOT => true,
            Part::Validation(_) if self.options.goal == Goal::Destroy => refreshes,
            _ => self.selection.includes(id) && (self.options.goal != Goal::Destroy || refreshes),
        };
        wanted && !self.walk.is_stopped()
    }

    fn plan_block(
        &mut self,
        node: NodeId,
        module: ModuleId,
        resource: &'a Resource,
    ) -> Outcome<()> {
        let block = self.walk.block(module, resource)?;
        refuse_self_reference(
            resource,
            resource.value_references(),
            "Self-referential block",
        )?;
        let addr = ConfigAddr {
            module: self.walk.engine.config.modules[module].path.clone(),
            resource: resource.name.clone(),
        };
        let heritage = Heritage {
            node,
            dependencies: self.lineage.dependencies(node),
            imports: self.imports_into(&addr)?,
        };
        let leaves_absent = match self.options.goal {
            Goal::Normal => !self.options.targets.is_empty(),
            Goal::RefreshOnly => true,
            Goal::Destroy => false,
        };
        let (mut outcomes, first) = (Vec::new(), self.declared.len());
        for frame in self.walk.frames_of(module) {
            let sites = self.walk.sites(frame, &block, &self.state)?;
            self.warn_of_partial_replace(&sites);
            let mut values = Vec::with_capacity(sites.len());
            self.declared.reserve(sites.len());
            for site in sites {
                let planned = self.plan_instance(&heritage, &site);
                let value = planned.unwrap_or_else(|found| {
                    outcomes.push(Err(found));
                    Value::dynamic()
                });
                values.push((site.addr.key.clone(), value));
                self.declared.push(site.addr);
            }
            if leaves_absent {
                block.drop_absent(&mut values);
            }
            self.walk.publish(frame, resource, values);
        }
        self.declared[first..].sort_unstable();
        self.check_import_targets(&heritage.imports, first)?;
        for (stored, wanted) in self.leftovers(&addr, &self.declared[first..]) {
            outcomes.push(self.plan_leftovers(&stored, Some((node, &block)), wanted));
        }
        all_of(outcomes).map_err(|found| block.soften(found))
    }

    /// Gives the value that references to the instance see.
    fn plan_instance(&mut self, heritage: &Heritage, site: &Site<'_>) -> Outcome<Value> {
        if self.walk.is_stopped() {
            return Err(Vec::new());
        }
        if !self.selection.covers(heritage.node, &site.addr) {
            return site.block.stored.current(&self.state, &site.addr);
        }
        match site.addr.resource.mode {
            Mode::Managed => self.plan_managed(heritage, site),
            Mode::Data => self.plan_data(heritage.node, site),
            Mode::Ephemeral => self.walk.open(site),
        }
    }

    /// A change that does nothing, for the caller to fill in.
    pub fn blank_change(&self, addr: &InstanceAddr, stored: &Stored<'_>) -> Change {
        Change {
            addr: addr.clone(),
            deposed: None,
            moved_from: self.moves.origins.get(addr).cloned(),
            provider: stored.provider.clone(),
            action: Action::NoOp,
            before: stored.absent(),
            after: stored.absent(),
            forcing_replacement: Vec::new(),
            import: None,
            triggered: false,
        }
    }

    pub fn add(&mut self, node: Option<NodeId>, change: Change) {
        if let Some(node) =
            node.filter(|_| change.addr.is_managed() && change.action != Action::NoOp)
        {
            self.pending[node.index()].insert(change.addr.module.clone());
        }
        match change.deposed {
            Some(_) => self.deposed_changes.push(change),
            None => drop(self.changes.insert(change.addr.clone(), change.into())),
        }
    }

    pub fn finish(mut self, diagnostics: &mut Diagnostics) -> Plan {
        let mut outputs = self.plan_outputs();
        let mut restated = is_restated(self.walk.engine.config, &self.moves.state, &self.state);
        if self.options.goal == Goal::Destroy {
            // What the refresh warned of is about to go.
            self.walk.diagnostics.clear();
            let listed = self.state.instances.len();
            let destroyed = self.plan_destruction();
            restated = self.state.instances.len() < listed;
            self.walk.note(destroyed);
            outputs = self.plan_output_removal();
        } else if self.options.goal == Goal::RefreshOnly {
            self.changes.clear();
            self.deposed_changes.clear();
        }
        let current = std::mem::take(&mut self.changes).into_values();
        let mut changes: Vec<Change> = current.map(|change| *change).collect();
        if !self.deposed_changes.is_empty() {
            changes.append(&mut self.deposed_changes);
            changes.sort_by(|a, b| (&a.addr, &a.deposed).cmp(&(&b.addr, &b.deposed)));
        }
        self.state.checks = self.walk.results.for_state();
        let (variables, ephemeral_variables) = self.walk.variables_to_save();
        let mut plan = Plan {
            goal: self.options.goal,
            targets: self.options.targets.clone(),
            variables,
            ephemeral_variables,
            timestamp: self.walk.run.planned_at,
            errored: self.walk.has_errors() || self.walk.is_stopped(),
            restated,
            refreshed: self.state,
            drift: Vec::new(),
            changes,
            outputs,
        };
        plan.drift = drift::find(&self.walk, self.moves, &plan);
        diagnostics.append(&mut self.walk.diagnostics);
        diagnostics.extend(forgetting(&plan.changes));
        plan
    }
}

/// As Terraform judges it: dependencies and marks do not count, and a data source that is read again does.
fn is_restated(config: &Config, before: &State, after: &State) -> bool {
    fn facts(state: &State) -> impl Iterator<Item = impl PartialEq> {
        state.instances.iter().flat_map(|(addr, instance)| {
            instance.objects().map(move |(key, object)| {
                let content = (&object.attributes, object.schema_version);
                (
                    addr,
                    key,
                    &instance.provider,
                    content,
                    object.create_before_destroy,
                )
            })
        })
    }
    let is_declared = |name: &str| config.root().outputs.contains_key(name);
    (before.outputs.iter().filter(|(name, _)| is_declared(name))).ne(&after.outputs)
        || after.instances.keys().any(|addr| !addr.is_managed())
        || !facts(before).eq(facts(after))
}

fn forgetting(changes: &[Change]) -> Option<Diagnostic> {
    let forgotten = changes
        .iter()
        .filter(|change| matches!(change.action, Action::Forget(_)));
    let list: String = forgotten
        .map(|change| format!("\n - {}", change.addr))
        .collect();
    (!list.is_empty()).then(|| {
        Diagnostic::warning("Some objects will no longer be managed by Terraform").detail(format!(
            "Applying this plan drops these from state and leaves them in place:{list}"
        ))
    })
}
