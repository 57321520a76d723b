//! Terraform's values. An unknown keeps its type and can sit at any depth; marks ride beside the
//! data at any depth too.

mod compare;
mod constraint;
mod convert;
mod display;
mod fields;
mod float;
mod indent;
mod json;
mod marks;
mod number;
mod path;
#[cfg(test)]
mod tests;
mod tokens;
mod typed;
mod types;
mod unify;
mod unknown;

use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use constraint::{Constraint, Member};
pub use convert::ConvertError;
pub use display::{quote, quote_hcl};
pub use fields::Fields;
pub use indent::indented;
pub use json::JsonNode;
pub use marks::Marks;
pub use number::{ArithmeticError, Number};
pub use path::{Path, Step};
pub use tokens::{json_depth, tokens};
pub use types::Type;
pub use unify::unify;
pub use unknown::Refinements;

/// No value is nested deeper, so recursing over one is safe.
pub const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug)]
pub struct Value {
    pub data: Data,
    pub marks: Marks,
    refinements: Option<Arc<Refinements>>,
}

/// Collections carry their element type.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Unknown(Type),
    Null(Type),
    Bool(bool),
    Number(Number),
    String(Arc<str>),
    List(Type, Arc<[Value]>),
    Set(Type, Arc<[Value]>),
    Map(Type, Arc<Fields>),
    Tuple(Arc<[Value]>),
    Object(Arc<Fields>),
}

impl Value {
    pub fn unknown(of: Type) -> Self {
        Data::Unknown(of).into()
    }

    pub fn null(of: Type) -> Self {
        Data::Null(of).into()
    }

    pub fn list(element: Type, items: impl IntoIterator<Item = Value>) -> Self {
        Data::List(element, items.into_iter().collect()).into()
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Self {
        Data::Tuple(items.into_iter().collect()).into()
    }

    pub fn map<K: Into<Arc<str>>>(
        element: Type,
        entries: impl IntoIterator<Item = (K, Value)>,
    ) -> Self {
        Data::Map(
            element,
            Arc::new(entries.into_iter().map(|(k, v)| (k.into(), v)).collect()),
        )
        .into()
    }

    pub fn object<K: Into<Arc<str>>>(fields: impl IntoIterator<Item = (K, Value)>) -> Self {
        Data::Object(Arc::new(
            fields.into_iter().map(|(k, v)| (k.into(), v)).collect(),
        ))
        .into()
    }

    pub fn type_of(&self) -> Type {
        match &self.data {
            Data::Unknown(of) | Data::Null(of) => of.clone(),
            Data::Bool(_) => Type::Bool,
            Data::Number(_) => Type::Number,
            Data::String(_) => Type::String,
            Data::List(element, _) => Type::list(element.clone()),
            Data::Set(element, _) => Type::set(element.clone()),
            Data::Map(element, _) => Type::map(element.clone()),
            Data::Tuple(items) => Type::tuple(items.iter().map(Self::type_of)),
            Data::Object(fields) => {
                Type::object(fields.iter().map(|(name, v)| (name.clone(), v.type_of())))
            }
        }
    }

    /// What messages call this value's type. Unlike `type_of`, it never walks the value.
    pub fn type_name(&self) -> String {
        match &self.data {
            Data::Tuple(_) => "tuple".into(),
            Data::Object(_) => "object".into(),
            _ => self.type_of().friendly_name(),
        }
    }

    /// Whether this is an unknown or a null whose type is undecided too.
    pub fn is_untyped(&self) -> bool {
        matches!(
            self.data,
            Data::Unknown(Type::Dynamic) | Data::Null(Type::Dynamic)
        )
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null(_))
    }

    /// Whether the value itself is known. Something inside it may still not be.
    pub fn is_known(&self) -> bool {
        !matches!(self.data, Data::Unknown(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(flag) = self.data {
            Some(flag)
        } else {
            None
        }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Data::Number(number) = &self.data {
            Some(number)
        } else {
            None
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::String(text) = &self.data {
            Some(text)
        } else {
            None
        }
    }

    /// The elements of a list, set or tuple.
    pub fn items(&self) -> Option<&[Value]> {
        match &self.data {
            Data::List(_, items) | Data::Set(_, items) | Data::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The entries of a map or object.
    pub fn fields(&self) -> Option<&Fields> {
        match &self.data {
            Data::Map(_, fields) | Data::Object(fields) => Some(fields),
            _ => None,
        }
    }

    /// The values directly inside this one.
    pub fn elements(&self) -> impl Iterator<Item = &Value> {
        let fields = self.fields().into_iter().flat_map(Fields::values);
        self.items().into_iter().flatten().chain(fields)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.fields()?.get(name)
    }

    /// Sets an entry of a map or object; any other value is left as it is.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        if let Data::Map(_, fields) | Data::Object(fields) = &mut self.data {
            let fields = Arc::make_mut(fields);
            match fields.get_mut(name) {
                Some(field) => *field = value.into(),
                None => fields.insert(name.into(), value.into()),
            }
        }
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self {
            data,
            marks: Marks::default(),
            refinements: None,
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Data::Bool(flag).into()
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Data::Number(number).into()
    }
}

impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        Number::from(whole).into()
    }
}

impl From<u64> for Value {
    fn from(whole: u64) -> Self {
        Number::from(whole).into()
    }
}

impl From<usize> for Value {
    fn from(whole: usize) -> Self {
        Self::from(whole as u64)
    }
}

/// Strings are kept in Unicode's composed form, so that equal text compares equal.
impl From<Arc<str>> for Value {
    fn from(text: Arc<str>) -> Self {
        if text.is_ascii() || is_nfc(&text) {
            Data::String(text).into()
        } else {
            Data::String(text.nfc().collect::<String>().into()).into()
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Arc::<str>::from(text).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Arc::<str>::from(text).into()
    }
}
