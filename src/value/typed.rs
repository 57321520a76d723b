//! Values as state holds them: JSON that a type explains, with a type stored wherever that is open.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::json::{check_depth, read_type, scalar, string};
use super::tokens::{Tokens, tokens};
use super::{Fields, Type, Value};

const NO_SLOT: &str = "a value and its type are required";

impl Value {
    /// Reads valid JSON as [`Value::typed`] writes it. A missing attribute is null, and an extra
    /// one is dropped.
    pub fn from_typed_json(json: &str, of: &Type) -> Result<Self, String> {
        decode(&mut tokens(json), of, 0)
    }

    /// Where `of` is dynamic, the value is stored with its type.
    pub fn typed<'a>(&'a self, of: &'a Type) -> impl Serialize + 'a {
        Typed { value: self, of }
    }
}

fn decode(json: &mut Tokens<'_>, of: &Type, depth: usize) -> Result<Value, String> {
    // Each slot adds a layer of JSON that the value does not have.
    check_depth(depth / 2)?;
    let inner = |json: &mut Tokens<'_>, of: &Type| decode(json, of, depth + 1);
    let conformed = |loose: Value| loose.convert(of).map_err(|error| error.message);
    let mismatch = || format!("{} required", of.constraint_name());
    let Some(bracket @ (b'[' | b'{')) = json.peek() else {
        let value = scalar(json.next().unwrap_or_default())?;
        return match of {
            Type::String if value.as_str().is_some() => Ok(value),
            _ if value.is_null() => Ok(Value::null(of.clone())),
            _ => conformed(value),
        };
    };
    json.enter();
    match (bracket, of) {
        (b'{', Type::Dynamic) => {
            let (value, of) = slot(json)?;
            inner(&mut tokens(value), &of)
        }
        (b'[', Type::List(element) | Type::Set(element)) => {
            let mut items = Vec::new();
            while json.has_member() {
                items.push(inner(json, element)?);
            }
            conformed(Value::tuple(items))
        }
        (b'[', Type::Tuple(types)) => {
            let items = types.iter().map(|of| match json.has_member() {
                true => inner(json, of),
                false => Err(mismatch()),
            });
            let items: Vec<_> = items.collect::<Result<_, _>>()?;
            match json.has_member() {
                true => Err(mismatch()),
                false => Ok(Value::tuple(items)),
            }
        }
        (b'{', Type::Map(element)) => {
            let mut entries = Vec::new();
            while json.has_member() {
                let key = string(json.member())?;
                let value = inner(json, element).map_err(|why| format!("{key}: {why}"))?;
                entries.push((key.into(), value));
            }
            conformed(Fields::from(entries).into())
        }
        (b'{', Type::Object(types)) => {
            let mut entries = Vec::with_capacity(types.len());
            let (mut expected, mut as_expected) = (types.iter(), true);
            while json.has_member() {
                let key = string(json.next().unwrap_or_default())?;
                let next = expected.next().filter(|(name, _)| ***name == *key);
                as_expected &= next.is_some();
                let Some((name, of)) = next.or_else(|| types.get_key_value(&*key)) else {
                    json.member();
                    continue;
                };
                let value = inner(json, of).map_err(|why| format!("{name}: {why}"))?;
                entries.push((name.clone(), value));
            }
            if as_expected && entries.len() == types.len() {
                return Ok(Fields::in_order(entries).into());
            }
            let nulls = (types.iter()).map(|(name, of)| (name.clone(), Value::null(of.clone())));
            Ok(Value::object(nulls.chain(entries)))
        }
        _ => Err(mismatch()),
    }
}

/// The text of a value that is stored with its type, and that type.
fn slot<'a>(json: &mut Tokens<'a>) -> Result<(&'a str, Type), &'static str> {
    let (mut value, mut of) = ("null", None);
    while json.has_member() {
        match json.next() {
            Some("\"value\"") => value = json.member(),
            Some("\"type\"") => of = Some(read_type(json, 0).ok_or(NO_SLOT)?),
            _ => _ = json.member(),
        }
    }
    Ok((value, of.ok_or(NO_SLOT)?))
}

struct Typed<'a> {
    value: &'a Value,
    of: &'a Type,
}

impl Serialize for Typed<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { value, of } = *self;
        match (of, value.items(), value.fields()) {
            (Type::Dynamic, ..) if !value.is_untyped() => {
                let mut wrapper = out.serialize_map(Some(2))?;
                wrapper.serialize_entry("value", value)?;
                wrapper.serialize_entry("type", &value.type_of())?;
                wrapper.end()
            }
            (Type::List(of) | Type::Set(of), Some(items), _) => {
                out.collect_seq(items.iter().map(|value| Typed { value, of }))
            }
            (Type::Tuple(types), Some(items), _) => out.collect_seq(
                items
                    .iter()
                    .zip(types.iter())
                    .map(|(value, of)| Typed { value, of }),
            ),
            (Type::Map(of), _, Some(fields)) => {
                out.collect_map(fields.iter().map(|(key, value)| (key, Typed { value, of })))
            }
            (Type::Object(types), _, Some(fields)) => {
                let named = types.iter().zip(fields.lined_up(types.keys()));
                out.collect_map(
                    named.map(|((name, of), field)| (name, field.map(|value| Typed { value, of }))),
                )
            }
            _ => value.serialize(out),
        }
    }
}
