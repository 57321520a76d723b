//! Terraform's machine-readable output. Documents are built as values, which keep every digit of a
//! number.

pub mod configuration;
pub mod diagnostic;
pub mod plan;
pub mod schema;
pub mod state;

use std::sync::Arc;

use serde_json::value::RawValue;

use crate::value::{Data, Fields, Type, Value, indented};

/// A JSON object under construction.
#[derive(Default)]
pub struct Json(Fields);

impl Json {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.insert(name.into(), value.into());
        self
    }

    pub fn maybe(self, name: &str, value: Option<impl Into<Value>>) -> Self {
        value
            .into_iter()
            .fold(self, |json, value| json.with(name, value))
    }

    /// Left out if false.
    pub fn flag(self, name: &str, set: bool) -> Self {
        self.maybe(name, set.then_some(true))
    }

    /// Left out if empty.
    pub fn list<T: Into<Value>>(self, name: &str, items: impl IntoIterator<Item = T>) -> Self {
        self.filled(name, array(items))
    }

    /// Left out if empty.
    pub fn table<K: Into<Arc<str>>, T: Into<Value>>(
        self,
        name: &str,
        entries: impl IntoIterator<Item = (K, T)>,
    ) -> Self {
        self.filled(
            name,
            Value::object(entries.into_iter().map(|(key, value)| (key, value.into()))),
        )
    }

    fn filled(self, name: &str, collection: Value) -> Self {
        let filled = collection.elements().next().is_some();
        self.maybe(name, filled.then_some(collection))
    }

    pub fn compact(self) -> String {
        Value::from(self).to_json() + "\n"
    }

    pub fn indented(self) -> String {
        let json = RawValue::from_string(self.compact()).unwrap_or_default();
        indented(&json, json.get().len())
    }
}

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        json.0.into()
    }
}

pub fn array<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    Value::tuple(items.into_iter().map(Into::into))
}

pub fn null() -> Value {
    Value::null(Type::Dynamic)
}

/// Anything that has a JSON form already, such as a type.
pub fn serialized(thing: &impl serde::Serialize) -> Value {
    Value::from_json(&serde_json::to_string(thing).unwrap_or_default()).unwrap_or_else(|_| null())
}

/// Mirrors a value's shape, with `true` wherever `holds`. Other leaves are left out of objects.
pub fn mask(value: &Value, holds: fn(&Value) -> bool) -> Value {
    match (value.items(), value.fields()) {
        _ if holds(value) => true.into(),
        (Some(items), _) => array(items.iter().map(|item| mask(item, holds))),
        (_, Some(fields)) => {
            let masks = fields
                .iter()
                .map(|(name, field)| (name.clone(), mask(field, holds)));
            Value::object(masks.filter(|(_, mask)| mask.as_bool() != Some(false)))
        }
        _ => match value.data {
            Data::Unknown(Type::List(_) | Type::Set(_) | Type::Tuple(_)) => Value::tuple([]),
            Data::Unknown(Type::Map(_) | Type::Object(_)) => Json::new().into(),
            _ => false.into(),
        },
    }
}

pub fn sensitivity(value: &Value) -> Value {
    mask(value, |value| value.marks.sensitive)
}
