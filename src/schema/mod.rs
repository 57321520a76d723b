//! What a provider says its blocks contain.

mod values;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crate::value::{Type, Value};

pub use values::{Trail, unreadable};

/// The body of a resource, data source or provider block, or of something nested in one.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub version: u64,
    pub attributes: BTreeMap<Arc<str>, Attribute>,
    /// What the real provider also has here, so that using it is reported as our gap.
    pub lacking: Vec<Arc<str>>,
    /// Filled on first use, so that all values of a large schema share one type.
    pub implied: OnceLock<Type>,
    /// Whether any attribute, however deep, is sensitive or write-only. Filled on first use.
    pub guards_secrets: OnceLock<bool>,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub shape: Shape,
    pub presence: Presence,
    pub sensitive: bool,
    pub write_only: bool,
    /// A change here, or anywhere inside, replaces the object.
    pub forces_replacement: bool,
    /// It follows from what other resources or a guest do, so a change here alone is no drift.
    pub incidental: bool,
    /// Planned when the configuration leaves the attribute unset.
    pub default: Option<Value>,
    pub deprecation: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Plain(Type),
    /// Written `name = { … }`, with a schema of its own.
    Nested(Nesting, Arc<Schema>),
    /// Written `name { … }`.
    Block(Nesting, Arc<Schema>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Single,
    List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// The provider fills it in when the configuration does not.
    OptionalComputed,
    Computed,
}

impl Schema {
    pub fn new<'a>(attributes: impl IntoIterator<Item = (&'a str, Attribute)>) -> Self {
        let attributes = attributes
            .into_iter()
            .map(|(name, attribute)| (name.into(), attribute));
        Self {
            attributes: attributes.collect(),
            ..Self::default()
        }
    }

    /// The object type of every value that follows this schema.
    pub fn implied_type(&self) -> Type {
        let fields = self
            .attributes
            .iter()
            .map(|(name, a)| (name.clone(), a.shape.implied_type()));
        self.implied.get_or_init(|| Type::object(fields)).clone()
    }
}

impl Shape {
    pub fn inner(&self) -> Option<(Nesting, &Schema)> {
        match self {
            Self::Plain(_) => None,
            Self::Nested(nesting, schema) | Self::Block(nesting, schema) => {
                Some((*nesting, schema))
            }
        }
    }

    pub fn implied_type(&self) -> Type {
        match self {
            Self::Plain(plain) => plain.clone(),
            Self::Nested(nesting, schema) | Self::Block(nesting, schema) => match nesting {
                Nesting::Single => schema.implied_type(),
                Nesting::List => Type::List(Arc::new(schema.implied_type())),
            },
        }
    }
}

impl From<Type> for Shape {
    fn from(plain: Type) -> Self {
        Self::Plain(plain)
    }
}

impl Attribute {
    pub fn new(presence: Presence, shape: impl Into<Shape>) -> Self {
        Self {
            shape: shape.into(),
            presence,
            sensitive: false,
            write_only: false,
            forces_replacement: false,
            incidental: false,
            default: None,
            deprecation: None,
        }
    }

    pub fn is_computed(&self) -> bool {
        matches!(
            self.presence,
            Presence::Computed | Presence::OptionalComputed
        )
    }

    pub fn sensitive(self) -> Self {
        Self {
            sensitive: true,
            ..self
        }
    }

    pub fn forcing_replacement(self) -> Self {
        Self {
            forces_replacement: true,
            ..self
        }
    }

    pub fn with_default(self, default: impl Into<Value>) -> Self {
        Self {
            default: Some(default.into()),
            presence: Presence::OptionalComputed,
            ..self
        }
    }
}
