//! The values and references behind each action of a plan.

use std::collections::BTreeMap;

use super::trace::{Link, Tracer};
use super::{Action, Change, Plan, WhyReplaced};
use crate::addr::{ConfigAddr, InstanceAddr};
use crate::config::Config;
use crate::engine::Graph;
use crate::value::{Data, Path, Step, Type, Value};

/// A longer chain ends at a change that has an explanation of its own.
const MAX_CHAIN: usize = 5;

pub struct Explanation<'a> {
    pub change: &'a Change,
    /// State had an object that refresh found gone.
    pub vanished: bool,
    pub differences: Vec<Difference>,
    /// From this change back towards the one that started it.
    pub chain: Vec<Cause<'a>>,
}

/// One attribute in the three worlds. A value that is sensitive in one is marked in all.
pub struct Difference {
    pub path: Path,
    /// What the configuration asks for.
    pub desired: Value,
    /// What state held before refresh.
    pub known: Value,
    /// What refresh read from the target.
    pub real: Value,
}

/// A reference that carries one change to another.
pub struct Cause<'a> {
    pub reader: &'a InstanceAddr,
    /// `None` for `replace_triggered_by`.
    pub argument: Option<Path>,
    /// The local value, variable or module output that the reference goes through.
    pub through: Option<String>,
    pub source: &'a Change,
    pub attribute: Path,
}

pub fn explain<'a>(config: &Config, plan: &'a Plan) -> Vec<Explanation<'a>> {
    let Ok(graph) = Graph::new(config) else {
        return Vec::new();
    };
    let acting = || {
        plan.changes
            .iter()
            .filter(|change| change.action != Action::NoOp)
    };
    let mut explainer = Explainer {
        graph,
        plan,
        acting: BTreeMap::new(),
    };
    for change in acting().filter(|change| change.deposed.is_none()) {
        explainer
            .acting
            .entry(change.addr.config())
            .or_default()
            .push(change);
    }
    acting().map(|change| explainer.explain(change)).collect()
}

struct Explainer<'g, 'a> {
    graph: Graph<'g>,
    plan: &'a Plan,
    acting: BTreeMap<ConfigAddr, Vec<&'a Change>>,
}

impl<'a> Explainer<'_, 'a> {
    fn explain(&self, change: &'a Change) -> Explanation<'a> {
        let all = &self.plan.drift;
        let drift = all.binary_search_by(|drift| drift.addr.cmp(&change.addr));
        let drift = drift.ok().and_then(|position| all.get(position));
        let known = drift.map_or(&change.before, |drift| &drift.before);
        let paths = self.deciding_paths(change).into_iter();
        let chain = std::iter::successors(self.cause(change), |cause| self.cause(cause.source));
        Explanation {
            change,
            vanished: drift.is_some_and(|drift| drift.after.is_null()),
            differences: paths
                .map(|path| difference(path, [&change.after, known, &change.before]))
                .collect(),
            chain: chain.take(MAX_CHAIN).collect(),
        }
    }

    /// The attributes that made the action necessary, without those that only follow from it.
    fn deciding_paths(&self, change: &Change) -> Vec<Path> {
        let roots = match &change.action {
            Action::Replace(..) => change.forcing_replacement.clone(),
            Action::Update => vec![Path::default()],
            _ => Vec::new(),
        };
        let mut paths = Vec::new();
        for root in roots {
            differing(
                &part(&change.before, &root),
                &part(&change.after, &root),
                root,
                &mut paths,
            );
        }
        let resource = self.graph.config.resource(&change.addr.config());
        paths.retain(|path| match (path.0.first(), resource) {
            (Some(Step::Attribute(name)), Some(resource))
                if !part(&change.after, path).is_known() =>
            {
                resource.argument(name).is_some()
            }
            _ => true,
        });
        paths
    }

    fn cause(&self, change: &'a Change) -> Option<Cause<'a>> {
        let reader = &change.addr;
        if let Action::Replace(_, WhyReplaced::TriggeredBy(trigger)) = &change.action {
            let (source, attribute) = (self.plan.change(trigger)?, Path::default());
            return Some(Cause {
                reader,
                argument: None,
                through: None,
                source,
                attribute,
            });
        }
        let node = self.graph.resource(&reader.config())?;
        self.deciding_paths(change)
            .into_iter()
            .find_map(|argument| {
                let links = Tracer::new(&self.graph).links_of(node, &argument);
                let (source, link) = links
                    .into_iter()
                    .find_map(|link| Some((self.source(reader, &link)?, link)))?;
                let (argument, through, attribute) = (Some(argument), link.through, link.path);
                Some(Cause {
                    reader,
                    argument,
                    through,
                    source,
                    attribute,
                })
            })
    }

    /// The changing instance that a reference leads to. A key that is computed is taken to be the
    /// reader's own, if the resource has such an instance.
    fn source(&self, reader: &InstanceAddr, link: &Link) -> Option<&'a Change> {
        let alters = |change: &&Change| {
            change.action != Action::NoOp
                && part(&change.before, &link.path) != part(&change.after, &link.path)
        };
        let sibling = InstanceAddr::new(
            reader.module.clone(),
            link.block.resource.clone(),
            link.key.clone().unwrap_or_else(|| reader.key.clone()),
        );
        if let Some(sibling) = self
            .plan
            .change(&sibling)
            .filter(|_| sibling.config() == link.block)
        {
            return Some(sibling).filter(alters);
        }
        let candidates = self.acting.get(&link.block)?.iter().copied();
        candidates
            .filter(|change| link.may_name(&change.addr))
            .find(alters)
    }
}

/// Null where there is nothing, and sensitive if anything around it is.
fn part(whole: &Value, path: &Path) -> Value {
    let mut prefixes =
        (0..=path.0.len()).filter_map(|length| whole.at(&Path(path.0[..length].to_vec())));
    let hidden = prefixes.clone().any(|outer| outer.marks.sensitive);
    let unknown = prefixes.find(|outer| !outer.is_known());
    let value = whole
        .at(path)
        .or(unknown)
        .cloned()
        .unwrap_or_else(|| Value::null(Type::Dynamic));
    if hidden { value.sensitive() } else { value }
}

/// Finds the innermost places where two values differ. Secrets are not entered, since even their
/// keys are secret.
fn differing(before: &Value, after: &Value, path: Path, found: &mut Vec<Path>) {
    if before == after {
        return;
    }
    let steps = |value: &Value| value.children().map(|(step, _)| step).collect::<Vec<_>>();
    let is_open = |value: &Value| !value.marks.sensitive && !matches!(value.data, Data::Set(..));
    if !is_open(before)
        || !is_open(after)
        || steps(before).is_empty()
        || steps(before) != steps(after)
    {
        return found.push(path);
    }
    for ((step, before), after) in before.children().zip(after.elements()) {
        differing(before, after, path.join(step), found);
    }
}

fn difference(path: Path, worlds: [&Value; 3]) -> Difference {
    let values = worlds.map(|world| part(world, &path));
    let secret = values.iter().any(|value| value.deep_marks().sensitive);
    let [desired, known, real] = values.map(|value| if secret { value.sensitive() } else { value });
    Difference {
        path,
        desired,
        known,
        real,
    }
}
