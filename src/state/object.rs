//! One remote object as it was last seen.

use std::sync::Arc;

use super::attributes::Attributes;
use crate::addr::ConfigAddr;
use crate::schema::Schema;
use crate::value::{Marks, Path, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub attributes: Attributes,
    pub schema_version: u64,
    pub sensitive_paths: Vec<Path>,
    pub status: Status,
    /// Every resource it depends on, directly or not, sorted.
    pub dependencies: Arc<[ConfigAddr]>,
    pub create_before_destroy: bool,
    pub foreign: Foreign,
}

/// What only Terraform and real providers read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Foreign {
    pub(super) private: Option<String>,
    pub(super) identity_schema_version: u64,
    pub(super) identity: Option<Box<serde_json::Value>>,
    pub(super) attributes_flat: Option<Box<serde_json::Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ready,
    Tainted,
}

impl Object {
    /// A ready object without dependencies. Sensitive marks in `value` become its sensitive paths,
    /// and unknowns become null.
    pub fn new(value: &Value, schema: &Schema) -> Self {
        Self {
            attributes: Attributes::new(value, schema.implied_type()),
            schema_version: schema.version,
            sensitive_paths: value.sensitive_paths(),
            status: Status::Ready,
            dependencies: Arc::default(),
            create_before_destroy: false,
            foreign: Foreign::default(),
        }
    }

    /// The same object with other attributes, as after a refresh or an update.
    pub fn with_value(&self, value: &Value, schema: &Schema) -> Self {
        Self {
            status: self.status,
            dependencies: self.dependencies.clone(),
            create_before_destroy: self.create_before_destroy,
            foreign: self.foreign.clone(),
            ..Self::new(value, schema)
        }
    }

    /// The attributes, with the sensitive paths marked. One that was not stored is null, and one
    /// that the schema lacks is dropped. The error says what does not fit.
    pub fn value(&self, schema: &Schema) -> Result<Value, String> {
        let value = Value::from_typed_json(&self.attributes.json(), &schema.implied_type())?;
        if value.is_null() {
            return Err("it has no attributes".into());
        }
        let paths = self.sensitive_paths.iter();
        Ok(paths.fold(value, |value, path| {
            value.with_marks_at(path, Marks::SENSITIVE)
        }))
    }
}
