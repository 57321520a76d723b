//! What refresh found changed, and which of it bears on the plan.

use itertools::Itertools;

use super::moves::Moves;
use super::{Drift, Goal, Plan, relevant_attributes};
use crate::addr::InstanceAddr;
use crate::engine::{Engine, Walk};
use crate::state::{Instance, Object};
use crate::value::Path;

pub(super) fn find(walk: &Walk<'_>, moves: &Moves<'_>, plan: &Plan) -> Vec<Drift> {
    let pairs = (moves.state.instances.iter())
        .merge_join_by(&plan.refreshed.instances, |(a, _), (b, _)| a.cmp(b));
    let compared = pairs.filter_map(|pair| {
        let (stored, refreshed) = pair.left_and_right();
        let stored = stored.filter(|(addr, _)| addr.is_managed())?;
        let real = refreshed.and_then(|(_, instance)| instance.current.as_deref());
        compare(walk.engine, moves, plan.goal, stored, real)
    });
    let mut drift: Vec<Drift> = compared.collect();
    if drift.is_empty() {
        return drift;
    }
    let mut used = relevant_attributes(walk.engine.config, plan);
    for found in &mut drift {
        let provider = walk.engine.providers.get(&found.provider.source);
        let always = provider.is_some_and(|provider| provider.always_reports_drift)
            && !is_incidental(walk.engine, found);
        found.relevant = if always || plan.goal == Goal::RefreshOnly {
            vec![Path::default()]
        } else if plan.goal == Goal::Destroy {
            Vec::new()
        } else {
            used.remove(&found.addr).into_iter().flatten().collect()
        };
    }
    // A destroy plan starts from the refreshed state, as if it had been the stored one.
    drift.retain(|found| plan.goal != Goal::Destroy || !found.relevant.is_empty());
    drift
}

fn is_incidental(engine: &Engine<'_>, drift: &Drift) -> bool {
    let schema = engine
        .providers
        .schema(&drift.provider.source, &drift.addr.resource);
    let mut attributes = schema.iter().flat_map(|schema| &schema.attributes);
    attributes.all(|(name, it)| it.incidental || drift.before.get(name) == drift.after.get(name))
}

fn compare(
    engine: &Engine<'_>,
    moves: &Moves<'_>,
    goal: Goal,
    (addr, instance): (&InstanceAddr, &Instance),
    real: Option<&Object>,
) -> Option<Drift> {
    let known = instance.current.as_ref()?;
    let moved_from = moves.origins.get(addr).cloned();
    let reports_move = moved_from.is_some() && goal == Goal::RefreshOnly;
    if !reports_move && real.is_some_and(|real| real.attributes == known.attributes) {
        return None;
    }
    let stored = engine
        .stored(&instance.provider, &addr.resource, None)
        .ok()?;
    let before = stored.value(addr, known).ok()?;
    let after = real
        .map_or(Ok(stored.absent()), |real| stored.value(addr, real))
        .ok()?;
    (reports_move || !before.same_as(&after)).then(|| Drift {
        addr: addr.clone(),
        moved_from,
        provider: instance.provider.clone(),
        before,
        after,
        relevant: Vec::new(),
    })
}
