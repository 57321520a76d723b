//! Values and types as JSON. Numbers pass through as text, so none loses a digit.

use std::borrow::Cow;
use std::fmt;
use std::iter::from_fn;

use itertools::Itertools;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::ser::{self, Serializer};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::tokens::{Tokens, tokens};
use super::{Data, MAX_DEPTH, Number, Type, Value};

/// One layer of a JSON document. What is inside stays a slice of the text, which gives its place.
pub enum JsonNode<'a> {
    Scalar(Value),
    Array(Vec<&'a RawValue>),
    /// In order, with repeated keys kept.
    Object(Vec<(&'a RawValue, &'a RawValue)>),
}

impl<'a> JsonNode<'a> {
    pub fn open(raw: &'a RawValue, depth: usize) -> Result<Self, String> {
        check_depth(depth)?;
        let text = raw.get();
        Ok(match text.as_bytes().first() {
            Some(b'[') => Self::Array(read(text)?),
            Some(b'{') => {
                let entries = serde_json::Deserializer::from_str(text).deserialize_map(Entries);
                Self::Object(entries.map_err(|error| error.to_string())?)
            }
            _ => Self::Scalar(scalar(text)?),
        })
    }
}

pub(super) fn check_depth(depth: usize) -> Result<(), String> {
    match depth {
        ..=MAX_DEPTH => Ok(()),
        _ => Err(format!("it is nested more than {MAX_DEPTH} levels deep")),
    }
}

pub(super) fn scalar(text: &str) -> Result<Value, String> {
    Ok(match text.as_bytes().first() {
        Some(b'"') => (*string(text)?).into(),
        Some(b't' | b'f') => (text == "true").into(),
        Some(b'n') => Value::null(Type::Dynamic),
        _ => (Number::parse(text).ok_or("a number is out of range")?).into(),
    })
}

struct Entries;

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        from_fn(|| map.next_entry().transpose()).collect()
    }
}

pub(super) fn string(text: &str) -> Result<Cow<'_, str>, String> {
    let inside = (text.strip_prefix('"')).and_then(|rest| rest.strip_suffix('"'));
    match inside.filter(|inside| inside.bytes().all(|byte| byte != b'\\')) {
        Some(plain) => Ok(plain.into()),
        None => read::<String>(text).map(Cow::Owned),
    }
}

fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}

impl Value {
    /// Arrays become tuples, and objects become objects.
    pub fn from_json(text: &str) -> Result<Self, String> {
        decode(read(text)?, 0)
    }

    /// JSON has no way to write one.
    pub fn holds_infinity(&self) -> bool {
        match &self.data {
            Data::Number(number) => number.is_infinite(),
            Data::List(_, items) | Data::Set(_, items) | Data::Tuple(items) => {
                items.iter().any(Self::holds_infinity)
            }
            Data::Map(_, fields) | Data::Object(fields) => {
                fields.values().any(Self::holds_infinity)
            }
            _ => false,
        }
    }

    /// Compact, with the characters that matter to HTML escaped, as Terraform writes it.
    pub fn to_json(&self) -> String {
        let json = serde_json::to_string(self).unwrap_or_default();
        ['<', '>', '&', '\u{2028}', '\u{2029}']
            .into_iter()
            .fold(json, |json, c| {
                json.replace(c, &format!("\\u{:04x}", u32::from(c)))
            })
    }
}

fn decode(raw: &RawValue, depth: usize) -> Result<Value, String> {
    Ok(match JsonNode::open(raw, depth)? {
        JsonNode::Scalar(value) => value,
        JsonNode::Array(items) => Data::Tuple(
            items
                .iter()
                .map(|item| decode(item, depth + 1))
                .try_collect()?,
        )
        .into(),
        JsonNode::Object(entries) => {
            let fields = entries
                .iter()
                .map(|(key, field)| Ok((read::<String>(key.get())?, decode(field, depth + 1)?)));
            Value::object(fields.collect::<Result<Vec<_>, String>>()?)
        }
    })
}

/// Plain JSON. Marks are ignored, and an unknown is written as null.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.data {
            Data::Unknown(_) | Data::Null(_) => out.serialize_unit(),
            Data::Bool(flag) => out.serialize_bool(*flag),
            Data::String(text) => out.serialize_str(text),
            Data::Number(number) => match number.as_i64().filter(|_| !number.has_minus_sign()) {
                Some(whole) => out.serialize_i64(whole),
                None => RawValue::from_string(number.to_string())
                    .map_err(|_| ser::Error::custom("cannot serialize infinity as JSON"))?
                    .serialize(out),
            },
            Data::List(_, items) | Data::Set(_, items) | Data::Tuple(items) => items.serialize(out),
            Data::Map(_, fields) | Data::Object(fields) => fields.serialize(out),
        }
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let keyword = self.keyword();
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                (keyword, element).serialize(out)
            }
            Self::Tuple(elements) => (keyword, elements).serialize(out),
            Self::Object(attributes) => (keyword, attributes).serialize(out),
            _ => out.serialize_str(keyword),
        }
    }
}

/// Read from its text, since a type can be nested more deeply than serde will go.
impl<'a> Deserialize<'a> for Type {
    fn deserialize<D: Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(input)?;
        read_type(&mut tokens(json.get()), 0)
            .ok_or_else(|| de::Error::custom("invalid type description"))
    }
}

pub(super) fn read_type(json: &mut Tokens<'_>, depth: usize) -> Option<Type> {
    if json.peek()? != b'[' {
        return Type::from_keyword(&string(json.member()).ok()?);
    }
    // A value at the limit may be held by a resource, inside blocks of its own.
    (depth <= 2 * MAX_DEPTH).then(|| json.enter())?;
    let inner = |json: &mut Tokens<'_>| read_type(json, depth + 1);
    let of = match (json.member(), json.peek()?) {
        ("\"list\"", _) => Type::list(inner(json)?),
        ("\"set\"", _) => Type::set(inner(json)?),
        ("\"map\"", _) => Type::map(inner(json)?),
        ("\"tuple\"", b'[') => {
            json.enter();
            let elements = from_fn(|| json.has_member().then(|| inner(json)));
            Type::Tuple(elements.collect::<Option<_>>()?)
        }
        ("\"object\"", b'{') => {
            json.enter();
            let mut attributes = Vec::new();
            while json.has_member() {
                attributes.push((string(json.member()).ok()?, inner(json)?));
            }
            Type::object(attributes)
        }
        _ => return None,
    };
    // An object's type may go on to name its optional attributes.
    while json.has_member() {
        json.member();
    }
    Some(of)
}
