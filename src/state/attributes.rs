//! An object's attributes, as the JSON that state holds.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::value::{Type, Value, tokens};

/// Two are equal if their JSON is, whatever its layout.
#[derive(Clone, Debug)]
pub struct Attributes(Form);

#[derive(Clone, Debug)]
enum Form {
    Read(Box<RawValue>),
    /// Most are spelled out only once, straight into the state's text.
    Unwritten(Value, Type),
}

impl Attributes {
    pub(super) fn new(value: &Value, of: Type) -> Self {
        // The engine refuses an infinity. Should one get here, the rest of the state is still saved.
        match value.is_null() || !value.is_known() || value.holds_infinity() {
            true => Self::default(),
            false => Self(Form::Unwritten(value.clone(), of)),
        }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(&self.0, Form::Read(json) if json.get() == "null")
    }

    pub fn json(&self) -> Cow<'_, str> {
        match &self.0 {
            Form::Read(json) => json.get().into(),
            Form::Unwritten(..) => serde_json::to_string(self).unwrap_or_default().into(),
        }
    }
}

impl Default for Attributes {
    fn default() -> Self {
        Self(Form::Read(Box::default()))
    }
}

impl PartialEq for Attributes {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || {
            let (mine, theirs) = (self.json(), other.json());
            mine == theirs || tokens(&mine).eq(tokens(&theirs))
        }
    }
}

impl Serialize for Attributes {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Form::Read(json) => json.serialize(out),
            Form::Unwritten(value, of) => value.typed(of).serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(input).map(|json| Self(Form::Read(json.to_owned())))
    }
}
