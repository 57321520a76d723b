//! `moved` blocks, which rewrite state before planning starts.

mod check;
mod pattern;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use petgraph::graph::DiGraph;

use self::pattern::{Pattern, Piece, Statement, covers, matching, of_instance, to_instance};
use crate::addr::{InstanceAddr, InstanceKey};
use crate::config::{Config, Repeat};
use crate::diag::{Diagnostic, Diagnostics, Report};
use crate::engine::{Engine, Outcome, all_of};
use crate::graph;
use crate::state::{Instance, State};

pub(super) struct Moves<'s> {
    /// The stored state, with every object at its new address.
    pub state: Cow<'s, State>,
    /// Where each moved instance came from.
    pub origins: BTreeMap<InstanceAddr, InstanceAddr>,
    /// Worth a warning once the blocks themselves are known to be sound.
    pub unresolved: Option<Diagnostic>,
}

/// Each instance by where it is now, with where it started.
type Positions<'a> = BTreeMap<Pattern, (&'a InstanceAddr, &'a Instance)>;

impl<'s> Moves<'s> {
    pub fn apply(
        engine: &Engine<'_>,
        state: &'s State,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        // A circle moves nothing, and is reported once the blocks are known to have no other fault.
        let statements = in_order(statements(engine.config)).unwrap_or_default();
        let mut moves = Self {
            state: Cow::Borrowed(state),
            origins: BTreeMap::new(),
            unresolved: None,
        };
        let mut blocked = Vec::new();
        if !statements.is_empty() {
            let instances = state.instances.iter();
            let mut positions = instances
                .map(|found| (of_instance(found.0), found))
                .collect();
            for statement in &statements {
                blocked.extend(shift(&mut positions, statement));
            }
            moves.settle(positions);
        }
        moves.follow_count(engine.config, &statements);
        moves.convert(engine).report(diagnostics)?;
        moves.unresolved = (!blocked.is_empty()).then(|| unresolved(&blocked));
        Some(moves)
    }

    fn settle(&mut self, positions: Positions<'_>) {
        self.state.to_mut().instances.clear();
        for (position, (origin, instance)) in positions {
            let addr = to_instance(&position).unwrap_or_else(|| origin.clone());
            if addr != *origin {
                self.origins.insert(addr.clone(), origin.clone());
            }
            self.state.to_mut().instances.insert(addr, instance.clone());
        }
    }

    /// Adding or dropping `count` implies a move between no key and `[0]`, unless a block speaks
    /// of that resource.
    fn follow_count(&mut self, config: &Config, statements: &[Statement<'_>]) {
        let implied = |from: &InstanceAddr| {
            let first = InstanceKey::Index(0);
            if ![&InstanceKey::Single, &first].contains(&&from.key) {
                return None;
            }
            let key = match (&config.resource(&from.config())?.repeat, &from.key) {
                (Repeat::Count(_), InstanceKey::Single) => first,
                (Repeat::Once, InstanceKey::Index(_)) => InstanceKey::Single,
                _ => return None,
            };
            let to = from.with_key(key);
            let free = !self.state.instances.contains_key(&to) && !self.origins.contains_key(from);
            (free && !mentions(statements, from)).then(|| (from.clone(), to))
        };
        for (from, to) in self
            .state
            .instances
            .keys()
            .filter_map(implied)
            .collect_vec()
        {
            if let Some(instance) = self.state.to_mut().instances.remove(&from) {
                self.state.to_mut().instances.insert(to.clone(), instance);
                self.origins.insert(to, from);
            }
        }
    }

    /// Asks the provider to take over each object that has changed type.
    fn convert(&mut self, engine: &Engine<'_>) -> Outcome<()> {
        let retyped = self.origins.iter();
        let retyped = retyped.filter(|(to, from)| to.resource.type_name != from.resource.type_name);
        all_of(retyped.map(|(to, from)| {
            let Some(instance) = self.state.instances.get(to).cloned() else {
                return Ok(());
            };
            let config = engine.config;
            let written = config
                .find(&to.module.path())
                .zip(config.resource(&to.config()));
            let provider = written.map(|(id, block)| config.resolve_provider(id, &block.provider));
            let provider = provider.map_or_else(|| instance.provider.clone(), Into::into);
            let stored = engine.stored(&provider, &to.resource, None)?;
            for (key, object) in instance.objects() {
                let adopted = stored
                    .managed()?
                    .adopt(&from.resource.type_name, &object.attributes.json());
                let adopted = adopted.map_err(|problem| problem.diagnostic)?;
                self.state.to_mut().put(
                    to,
                    key,
                    &provider,
                    object.with_value(&adopted, stored.schema),
                );
            }
            Ok(())
        }))
    }
}

fn statements(config: &Config) -> Vec<Statement<'_>> {
    let all = config.modules.iter().flat_map(|called| {
        (called.module.moved.iter()).map(|block| Statement::new(&called.path, block))
    });
    all.collect()
}

/// So that a chain of moves is followed to its end.
fn in_order(statements: Vec<Statement<'_>>) -> Result<Vec<Statement<'_>>, Diagnostic> {
    let mut graph = DiGraph::<(), ()>::new();
    let mut by_source = BTreeMap::<Pattern, Vec<_>>::new();
    let nodes = statements.iter().map(|_| graph.add_node(())).collect_vec();
    for (&node, statement) in nodes.iter().zip(&statements) {
        by_source
            .entry(bucket(&statement.from))
            .or_default()
            .push((node, statement));
    }
    for (&earlier, statement) in nodes.iter().zip(&statements) {
        let to = bucket(&statement.to);
        let inside = by_source
            .range(to.clone()..)
            .take_while(|(from, _)| from.starts_with(&to));
        let around = (1..to.len()).filter_map(|length| by_source.get(&to[..length]));
        for &(later, other) in inside.map(|(_, found)| found).chain(around).flatten() {
            if later != earlier && statement.feeds(other) {
                graph.add_edge(later, earlier, ());
            }
        }
    }
    let order = graph::order(&graph, |()| ()).map_err(|_| {
        Diagnostic::error("Cyclic dependency in move statements")
            .detail("The moved blocks form a circle, so there is no final address to move to.")
    })?;
    let mut statements = statements.into_iter().map(Some).collect_vec();
    Ok(order
        .iter()
        .filter_map(|node| statements[node.index()].take())
        .collect())
}

/// The start of a pattern that other patterns must share to overlap with it.
fn bucket(pattern: &[Piece]) -> Pattern {
    let length = if matches!(pattern.first(), Some(Piece::Module(_))) {
        1
    } else {
        2
    };
    pattern.iter().take(length).cloned().collect()
}

/// Gives the moves that found their destination taken.
fn shift(
    positions: &mut Positions<'_>,
    statement: &Statement<'_>,
) -> Vec<(InstanceAddr, InstanceAddr)> {
    let sources = matching(&statement.from, |start| {
        positions.range(start..).map(|(addr, _)| addr)
    });
    let sources: BTreeSet<Pattern> = sources.cloned().collect();
    let mut blocked = Vec::new();
    for source in sources {
        let destination = statement.destination(&source);
        if !positions.contains_key(&destination) {
            let moved = positions.remove(&source);
            positions.extend(moved.map(|moved| (destination, moved)));
        } else if destination != source {
            blocked.extend(to_instance(&source).zip(to_instance(&destination)));
        }
    }
    blocked
}

fn mentions(statements: &[Statement<'_>], addr: &InstanceAddr) -> bool {
    let mut resource = of_instance(addr);
    resource.pop();
    let mut ends = statements
        .iter()
        .flat_map(|statement| [&statement.from, &statement.to]);
    ends.any(|end| covers(&resource, end))
}

fn unresolved(blocked: &[(InstanceAddr, InstanceAddr)]) -> Diagnostic {
    let lines = blocked
        .iter()
        .map(|(from, to)| format!("\n  - {from} could not move to {to}"));
    Diagnostic::warning("Unresolved resource instance address changes")
        .detail(format!(
            "Other objects already hold these addresses:{}",
            lines.format("")
        ))
        .hint("Those that could not move will be destroyed. Use state mv or state rm to keep them.")
}
