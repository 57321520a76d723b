//! Walks and reshapes the values that follow a schema. Nothing null or unknown is entered, so the
//! cost follows what is set and not the size of the schema.

use std::sync::Arc;

use super::{Attribute, Nesting, Presence, Schema, Shape};
use crate::diag::Diagnostic;
use crate::value::{Fields, Marks, Path, Step, Value};

/// The answer to reading an attribute that only the real provider has.
pub fn unreadable(name: &str) -> Diagnostic {
    Diagnostic::error("Attribute not simulated")
        .detail(format!(
            "The real provider has {name:?}, but driftlab does not simulate it."
        ))
        .hint("`terraform providers schema -json` lists what is simulated.")
        .beyond_driftlab()
}

/// The way to an attribute. Few visitors want it, so the path is made only when one asks.
#[derive(Clone, Copy)]
pub struct Trail<'a> {
    outer: &'a Path,
    name: &'a Arc<str>,
}

impl Trail<'_> {
    pub fn path(self) -> Path {
        self.outer.join(Step::Attribute(self.name.clone()))
    }
}

impl Schema {
    pub fn lacks(&self, name: &str) -> bool {
        self.lacking.iter().any(|it| **it == *name)
    }

    /// Whether the object follows this schema or one inside it, and really has such an attribute.
    pub fn lacks_on(&self, object: &Value, name: &str) -> bool {
        let mut inner = self.attributes.values().filter_map(|it| it.shape.inner());
        (self.lacks(name) && object.type_of() == self.implied_type())
            || inner.any(|(_, inner)| inner.lacks_on(object, name))
    }

    /// Each field with its attribute. A value that follows the schema shares its names, in their
    /// order, and then none is searched for.
    pub fn describe<'a>(
        &'a self,
        fields: &'a Fields,
    ) -> impl Iterator<Item = (&'a Arc<str>, &'a Value, Option<&'a Attribute>)> {
        let mut expected = self.attributes.iter();
        fields
            .iter()
            .map(move |(name, value)| match expected.next() {
                Some((own, attribute)) if Arc::ptr_eq(own, name) => (name, value, Some(attribute)),
                _ => (name, value, self.attributes.get(name)),
            })
    }

    /// Visits every attribute, outer ones first.
    pub fn visit(&self, object: &Value, visit: &mut impl FnMut(Trail<'_>, &Attribute, &Value)) {
        self.visit_under(object, &mut Path::default(), visit);
    }

    fn visit_under(
        &self,
        object: &Value,
        outer: &mut Path,
        visit: &mut impl FnMut(Trail<'_>, &Attribute, &Value),
    ) {
        let Some(fields) = object.fields() else {
            return;
        };
        for (name, value, attribute) in self.describe(fields) {
            let Some(attribute) = attribute else {
                continue;
            };
            visit(Trail { outer, name }, attribute, value);
            let Some((nesting, inner)) = attribute.shape.inner() else {
                continue;
            };
            outer.0.push(Step::Attribute(name.clone()));
            match nesting {
                Nesting::Single => inner.visit_under(value, outer, visit),
                Nesting::List => {
                    for (step, item) in value.children() {
                        outer.0.push(step);
                        inner.visit_under(item, outer, visit);
                        outer.0.pop();
                    }
                }
            }
            outer.0.pop();
        }
    }

    pub fn paths_where(
        &self,
        object: &Value,
        wanted: impl Fn(&Attribute, &Value) -> bool,
    ) -> Vec<Path> {
        let mut found = Vec::new();
        self.visit(object, &mut |trail, attribute, value| {
            if wanted(attribute, value) {
                found.push(trail.path());
            }
        });
        found
    }

    fn guards_secrets(&self) -> bool {
        *self.guards_secrets.get_or_init(|| {
            self.attributes.values().any(|attribute| {
                let inner = attribute.shape.inner();
                attribute.sensitive
                    || attribute.write_only
                    || inner.is_some_and(|(_, inner)| inner.guards_secrets())
            })
        })
    }

    /// Marks the attributes that are always sensitive.
    pub fn mark(&self, object: Value) -> Value {
        if !self.guards_secrets() {
            return object;
        }
        let paths = self.paths_where(&object, |attribute, _| attribute.sensitive);
        (paths.iter()).fold(object, |object, path| {
            object.with_marks_at(path, Marks::SENSITIVE)
        })
    }

    /// The object as plans and state may hold it.
    pub fn without_write_only(&self, object: Value) -> Value {
        if !self.guards_secrets() {
            return object;
        }
        let paths = self.paths_where(&object, |attribute, _| attribute.write_only);
        if paths.is_empty() {
            return object;
        }
        let cleared = object.transform(&mut |path, value| match paths.contains(path) {
            true => Value::null(value.type_of()),
            false => value,
        });
        self.mark(cleared)
    }

    fn conform(&self, value: &Value) -> Result<Value, String> {
        if value.fields().is_none() {
            return absent(value, &Shape::Plain(self.implied_type()), "object");
        }
        let fields = self.attributes.iter().map(|(name, attribute)| {
            let field = match value.get(name) {
                Some(field) => (attribute.shape.conform(field))
                    .map_err(|reason| format!("attribute {name:?}: {reason}")),
                None if attribute.presence == Presence::Required => {
                    Err(format!("attribute {name:?} is required"))
                }
                None => Ok(Value::null(attribute.shape.implied_type())),
            };
            field.map(|field| (name.clone(), field))
        });
        let fields: Vec<_> = fields.collect::<Result<_, _>>()?;
        Ok(Value::object(fields).with_marks(value.marks))
    }
}

impl Shape {
    /// The first attribute that a nested value sets and that only the real provider has.
    pub fn lacking_in(&self, value: &Value) -> Option<&str> {
        let (nesting, schema) = self.inner()?;
        let objects = match nesting {
            Nesting::Single => std::slice::from_ref(value),
            Nesting::List => value.items()?,
        };
        objects.iter().find_map(|object| {
            let is_set = |name: &&Arc<str>| object.get(name).is_some_and(|it| !it.is_null());
            let mut inner = schema.attributes.iter();
            let own = schema.lacking.iter().find(is_set).map(|name| &**name);
            own.or_else(|| inner.find_map(|(name, it)| it.shape.lacking_in(object.get(name)?)))
        })
    }

    /// Converts a value as written. As in Terraform, a nested attribute that the schema lacks is
    /// dropped without a word. The error says what does not fit.
    pub fn conform(&self, value: &Value) -> Result<Value, String> {
        match (self.inner(), value.items()) {
            (None, _) => (value.convert(&self.implied_type())).map_err(|error| error.to_string()),
            (Some((Nesting::Single, schema)), _) => schema.conform(value),
            (Some((Nesting::List, _)), None) => absent(value, self, "list of object"),
            (Some((Nesting::List, schema)), Some(items)) => {
                let items = items.iter().enumerate().map(|(index, item)| {
                    (schema.conform(item)).map_err(|reason| format!("element {index}: {reason}"))
                });
                let items: Vec<_> = items.collect::<Result<_, _>>()?;
                Ok(Value::list(schema.implied_type(), items).with_marks(value.marks))
            }
        }
    }
}

/// A null or an unknown where a structure belongs.
fn absent(value: &Value, shape: &Shape, wanted: &str) -> Result<Value, String> {
    let typed = if value.is_null() {
        Value::null(shape.implied_type())
    } else if !value.is_known() && !value.type_of().is_primitive() {
        Value::unknown(shape.implied_type())
    } else {
        return Err(format!("{wanted} required, but have {}", value.type_name()));
    };
    Ok(typed.with_marks(value.marks))
}
