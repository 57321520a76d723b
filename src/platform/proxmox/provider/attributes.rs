//! Building the resources' schemas and values, and the checks that they share.

use std::sync::Arc;

use crate::diag::Diagnostic;
use crate::platform::dotted::{dotted, invalid};
use crate::provider::{Planned, Problem};
use crate::schema::{Attribute, Nesting, Presence, Schema, Shape};
use crate::value::{Path, Step, Type, Value};

pub type Entry = (&'static str, Attribute);

pub fn required(of: Type) -> Attribute {
    Attribute::new(Presence::Required, of)
}

pub fn optional(of: Type) -> Attribute {
    Attribute::new(Presence::Optional, of)
}

pub fn computed(of: Type) -> Attribute {
    Attribute::new(Presence::Computed, of)
}

pub fn defaulted(default: impl Into<Value>) -> Attribute {
    let default = default.into();
    optional(default.type_of()).with_default(default)
}

pub fn deprecated(attribute: Attribute, advice: &'static str) -> Attribute {
    Attribute {
        deprecation: Some(advice),
        ..attribute
    }
}

pub fn texts() -> Type {
    Type::list(Type::String)
}

/// As in the real provider, even a block that may appear only once is a list.
pub fn block(entries: impl IntoIterator<Item = Entry>) -> Attribute {
    let shape = Shape::Block(Nesting::List, Arc::new(Schema::new(entries)));
    Attribute::new(Presence::Optional, shape)
}

pub fn inner<'a>(schema: &'a Schema, block: &str) -> &'a Schema {
    let found = schema.attributes.get(block).and_then(|it| it.shape.inner());
    found.map_or(schema, |(_, inner)| inner)
}

/// The object that a configuration which says nothing stands for.
pub fn blank(schema: &Schema) -> Value {
    Value::object(schema.attributes.iter().map(|(name, attribute)| {
        let value = match (&attribute.default, attribute.shape.inner()) {
            (Some(default), _) => default.clone(),
            (_, Some((_, inner))) => Value::list(inner.implied_type(), []),
            _ => Value::null(attribute.shape.implied_type()),
        };
        (name.clone(), value)
    }))
}

pub fn set_blocks(
    object: &mut Value,
    schema: &Schema,
    name: &str,
    blocks: impl IntoIterator<Item = Value>,
) {
    object.set(
        name,
        Value::list(inner(schema, name).implied_type(), blocks),
    );
}

pub fn text_list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> Value {
    Value::list(Type::String, items.into_iter().map(|it| it.as_ref().into()))
}

pub fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_str() == Some("") || value.items().is_some_and(<[_]>::is_empty)
}

/// Records what was found, keeping the known spelling of nothing.
pub fn record(object: &mut Value, name: &str, found: impl Into<Value>) {
    let found = found.into();
    if !is_empty(&found) {
        object.set(name, found);
    } else if !object.get(name).is_some_and(is_empty) {
        object.set(name, Value::null(found.type_of()));
    }
}

/// Unset and empty are the same to the real provider, so going from one to the other is no change.
pub fn keeping_blanks(prior: &Value, proposed: &Value) -> Value {
    proposed.transform(&mut |path, value| match prior.at(path) {
        Some(before) if is_empty(before) && is_empty(&value) => before.clone(),
        _ => value,
    })
}

pub fn planned(value: Value, forcing_replacement: Vec<Path>) -> Planned {
    Planned {
        value,
        forcing_replacement,
    }
}

pub fn last_name(path: &Path) -> &str {
    match path.0.last() {
        Some(Step::Attribute(name)) => name,
        _ => "",
    }
}

/// `cpu.affinity` for `cpu[0].affinity`.
pub fn without_indices(path: &Path) -> String {
    let names = path
        .0
        .iter()
        .filter(|step| matches!(step, Step::Attribute(_)));
    dotted(&Path(names.cloned().collect()))
}

/// What the checks need to know beyond a schema. Each lists names such as `cpu.affinity`.
pub struct Rules {
    pub repeatable: &'static [&'static str],
    /// The real provider has them. They may only be unset, empty, false or zero.
    pub not_simulated: &'static [&'static str],
}

impl Rules {
    /// `fault` says what else is wrong with a known value.
    pub fn check(
        &self,
        schema: &Schema,
        config: &Value,
        fault: impl Fn(&str, &Value) -> Option<String>,
    ) -> Vec<Problem> {
        let mut problems = Vec::new();
        schema.visit(config, &mut |trail, attribute, value| {
            if is_empty(value) || !value.is_known() {
                return;
            }
            let path = &trail.path();
            let name = without_indices(path);
            let is_off = value.as_bool() == Some(false)
                || value.as_number().is_some_and(|it| it.as_u64() == Some(0));
            if self.not_simulated.contains(&&*name) && !is_off {
                problems.push(not_simulated(path, &name));
            } else if attribute.shape.inner().is_some()
                && value.elements().count() > 1
                && !self.repeatable.contains(&&*name)
            {
                let name = last_name(path);
                let detail = format!("No more than 1 {name:?} blocks are allowed.");
                problems.push(
                    Diagnostic::error(format!("Too many {name} blocks"))
                        .detail(detail)
                        .into(),
                );
            } else {
                problems.extend(fault(&name, value).map(|fault| invalid(path, &fault)));
            }
        });
        problems
    }
}

pub fn not_simulated(attribute: &Path, what: &str) -> Problem {
    let detail = format!("The real provider has {what}, but driftlab does not simulate it.");
    Problem {
        diagnostic: Diagnostic::error("Argument not simulated")
            .detail(detail)
            .beyond_driftlab(),
        attribute: Some(attribute.clone()),
    }
}

pub fn unless_among(words: &str, value: &Value) -> Option<String> {
    let is_among = words.split(' ').any(|word| value.as_str() == Some(word));
    (!is_among).then(|| format!("must be one of {}", words.replace(' ', ", ")))
}

pub fn unless_between(least: u64, most: u64, value: &Value) -> Option<String> {
    let number = value.as_number().and_then(|it| it.as_u64());
    let fits = number.is_some_and(|it| (least..=most).contains(&it));
    (!fits).then(|| format!("must be a whole number from {least} to {most}"))
}

/// For what becomes part of a request's path.
pub fn unless_plain(value: &Value) -> Option<String> {
    let is_safe = |it: char| it.is_ascii_alphanumeric() || "._-".contains(it);
    let is_plain = |it: &str| it.chars().all(is_safe) && !it.starts_with(['.', '-']);
    (!value.as_str().is_some_and(is_plain))
        .then(|| "must be a name of letters, digits, dots, dashes and underscores".into())
}
