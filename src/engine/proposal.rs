//! What an object should become, given its arguments and what it is now.

use std::sync::Arc;

use super::{Outcome, Site};
use crate::config::Ignored;
use crate::schema::{Attribute, Nesting, Schema};
use crate::value::{Data, Fields, Path, Step, Type, Value};

pub struct Proposal {
    /// With marks, and without write-only arguments.
    pub value: Value,
    /// For the provider: without marks, and with write-only arguments.
    pub request: Value,
    pub forcing_replacement: Vec<Path>,
}

impl Site<'_> {
    /// With no prior object, every unset computed attribute is unknown and nothing is ignored.
    pub fn propose(&self, prior: Option<&Value>, arguments: &Value) -> Outcome<Proposal> {
        let (stored, ignored) = (
            &self.block.stored,
            &self.block.resource.lifecycle.ignore_changes,
        );
        let schema = stored.schema;
        let arguments = match prior {
            Some(prior) => ignoring(ignored, prior, arguments),
            None => arguments.clone(),
        };
        let prior = prior.map(Value::unmarked_deep);
        let (resource, given) = (stored.managed()?, arguments.unmarked_deep());
        let merged = proposed(schema, prior.as_ref(), &given);
        let planned = (resource.admit(&given)).and_then(|()| resource.plan(prior.as_ref(), merged));
        let planned = planned.map_err(|problem| self.locate(problem))?;
        let mut forcing = planned.forcing_replacement;
        if let Some(prior) = prior.filter(|prior| *prior != planned.value) {
            forcing.extend(forcing_replacement(schema, &prior, &planned.value));
        }
        forcing.sort();
        forcing.dedup();
        let value =
            schema.without_write_only(stored.marked_like(planned.value.clone(), &arguments));
        stored.check_storable(&self.addr, &value)?;
        Ok(Proposal {
            value,
            request: planned.value,
            forcing_replacement: forcing,
        })
    }
}

/// Fills in what the arguments leave unset: a default, the prior value, or an unknown.
pub fn proposed(schema: &Schema, prior: Option<&Value>, arguments: &Value) -> Value {
    let Some(fields) = arguments.fields() else {
        return arguments.clone();
    };
    let prior = prior.filter(|prior| !prior.is_null());
    let merged = schema.describe(fields).map(|(name, given, attribute)| {
        let value = match attribute {
            Some(it) => proposed_attribute(it, prior.and_then(|prior| prior.get(name)), given),
            None => given.clone(),
        };
        (name.clone(), value)
    });
    Fields::in_order(merged).into()
}

fn proposed_attribute(attribute: &Attribute, prior: Option<&Value>, given: &Value) -> Value {
    if given.is_null() && attribute.is_computed() {
        let kept = attribute.default.as_ref().or(prior).cloned();
        return kept.unwrap_or_else(|| Value::unknown(attribute.shape.implied_type()));
    }
    match (attribute.shape.inner(), given.items()) {
        (Some((Nesting::Single, inner)), _) => proposed(inner, prior, given),
        (Some((Nesting::List, inner)), Some(items)) => {
            let before = prior.and_then(Value::items).unwrap_or_default();
            let items = items.iter().enumerate();
            let items = items.map(|(index, item)| proposed(inner, before.get(index), item));
            Value::list(inner.implied_type(), items)
        }
        _ => given.clone(),
    }
}

/// Looks from both sides, because an attribute may be inside something added or removed.
fn forcing_replacement(schema: &Schema, prior: &Value, planned: &Value) -> Vec<Path> {
    let forces =
        |attribute: &Attribute, _: &Value| attribute.forces_replacement && !attribute.write_only;
    let mut paths = [prior, planned]
        .map(|side| schema.paths_where(side, forces))
        .concat();
    paths.retain(|path| {
        let set = |side: &Value| side.at(path).filter(|value| !value.is_null()).cloned();
        set(prior) != set(planned)
    });
    paths
}

fn ignoring(ignored: &Ignored, prior: &Value, arguments: &Value) -> Value {
    match ignored {
        Ignored::All => prior.clone(),
        Ignored::Paths(paths) => paths
            .iter()
            .fold(arguments.clone(), |arguments, (path, _)| {
                keep_prior(&path.0, prior, &arguments).unwrap_or(arguments)
            }),
    }
}

/// `given` with the prior value at a path. `None` if either side has no place for it.
fn keep_prior(steps: &[Step], prior: &Value, given: &Value) -> Option<Value> {
    let Some((step, rest)) = steps.split_first() else {
        return Some(prior.clone());
    };
    let mut result = given.clone();
    match (step, &mut result.data) {
        (Step::Index(index), Data::List(_, items) | Data::Tuple(items)) => {
            let kept = keep_prior(rest, prior.items()?.get(*index)?, items.get(*index)?)?;
            *Arc::make_mut(items).get_mut(*index)? = kept;
        }
        (Step::Key(key), Data::Map(_, fields)) if rest.is_empty() => {
            let fields = Arc::make_mut(fields);
            match prior.get(key) {
                Some(kept) => fields.insert(key.clone(), kept.clone()),
                None => fields.remove(key),
            }
        }
        (Step::Key(key), Data::Null(Type::Map(element))) if rest.is_empty() => {
            return Some(Value::map(
                (**element).clone(),
                [(key.clone(), prior.get(key)?.clone())],
            ));
        }
        // As in Terraform, a last key on anything but a map ignores the whole, and a map's
        // keys cannot be written as attributes.
        (Step::Key(_), _) if rest.is_empty() => return Some(prior.clone()),
        (Step::Key(name), Data::Map(..)) | (Step::Attribute(name), Data::Object(_)) => {
            result.set(name, keep_prior(rest, prior.get(name)?, given.get(name)?)?);
        }
        _ => return None,
    }
    Some(result)
}
