//! Resources and outputs as version 4 of the state format spells them.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::attributes::Attributes;
use super::object::Foreign;
use super::{DeposedKey, Instance, Object, Output, State, Status};
use crate::addr::{
    ConfigAddr, InstanceAddr, InstanceKey, Mode, ModuleAddr, ProviderAddr, ResourceName,
};
use crate::value::{Path, Step, Type, Value};

type Placed<'a> = (&'a InstanceAddr, &'a Instance);

#[derive(Serialize, Deserialize)]
pub struct StoredResource<'a> {
    #[serde(default, skip_serializing_if = "ModuleAddr::is_root")]
    module: ModuleAddr,
    mode: Mode,
    #[serde(rename = "type")]
    type_name: Arc<str>,
    name: Arc<str>,
    provider: Arc<ProviderAddr>,
    #[serde(default)]
    instances: Vec<StoredObject<'a>>,
}

#[derive(Serialize, Deserialize)]
struct StoredObject<'a> {
    #[serde(default, skip_serializing_if = "InstanceKey::is_single")]
    index_key: InstanceKey,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<StoredStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed: Option<DeposedKey>,
    #[serde(default)]
    schema_version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    attributes: Option<Cow<'a, Attributes>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attributes_flat: Option<Box<serde_json::Value>>,
    sensitive_attributes: Option<Vec<Path>>,
    #[serde(default)]
    identity_schema_version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    identity: Option<Box<serde_json::Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    private: Option<String>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    dependencies: Arc<[ConfigAddr]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    create_before_destroy: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredStatus {
    Tainted,
}

impl<'a> StoredResource<'a> {
    /// There is at least one instance, and all are of one resource.
    pub fn new(siblings: &[Placed<'a>]) -> Self {
        let (addr, instance) = siblings[0];
        let mut instances = Vec::with_capacity(siblings.len());
        for &placed in siblings {
            instances.extend(StoredObject::of_instance(placed));
        }
        Self {
            module: addr.module.clone(),
            mode: addr.resource.mode,
            type_name: addr.resource.type_name.clone(),
            name: addr.resource.name.clone(),
            provider: instance.provider.clone(),
            instances,
        }
    }

    /// The instances must be in address order.
    pub fn group(instances: impl Iterator<Item = Placed<'a>>) -> Vec<Self> {
        let instances = Vec::from_iter(instances);
        let by_resource = instances.chunk_by(|(a, _), (b, _)| a.belongs_to(b));
        let mut resources = Vec::from_iter(by_resource.map(Self::new));
        resources.sort_by_cached_key(|resource| resource.module.to_string());
        resources
    }

    pub fn add_to(self, state: &mut State) -> Result<(), String> {
        let name = ResourceName::new(self.mode, self.type_name, self.name);
        let first = InstanceAddr::new(self.module, name, InstanceKey::Single);
        for stored in self.instances {
            let (key, deposed) = (stored.index_key.clone(), stored.deposed.clone());
            let instance = state.entry(first.with_key(key.clone()), &self.provider);
            let earlier = instance.hold(deposed.as_ref(), stored.into_object().into());
            if earlier.is_some() {
                return Err(format!("{} appears more than once", first.with_key(key)));
            }
        }
        Ok(())
    }
}

impl<'a> StoredObject<'a> {
    fn of_instance((addr, instance): Placed<'a>) -> impl Iterator<Item = Self> {
        instance.objects().map(|(deposed, object)| Self {
            index_key: addr.key.clone(),
            status: (object.status == Status::Tainted).then_some(StoredStatus::Tainted),
            deposed: deposed.cloned(),
            schema_version: object.schema_version,
            attributes: (!object.attributes.is_null()).then_some(Cow::Borrowed(&object.attributes)),
            attributes_flat: object.foreign.attributes_flat.clone(),
            sensitive_attributes: Some(object.sensitive_paths.clone()),
            identity_schema_version: object.foreign.identity_schema_version,
            identity: object.foreign.identity.clone(),
            private: object.foreign.private.clone(),
            dependencies: object.dependencies.clone(),
            create_before_destroy: object.create_before_destroy,
        })
    }

    fn into_object(self) -> Object {
        Object {
            attributes: self.attributes.map(Cow::into_owned).unwrap_or_default(),
            schema_version: self.schema_version,
            sensitive_paths: self.sensitive_attributes.unwrap_or_default(),
            status: self.status.map_or(Status::Ready, |_| Status::Tainted),
            dependencies: self.dependencies,
            create_before_destroy: self.create_before_destroy,
            foreign: Foreign {
                private: self.private,
                identity_schema_version: self.identity_schema_version,
                identity: self.identity,
                attributes_flat: self.attributes_flat,
            },
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredOutput {
    value: Box<RawValue>,
    #[serde(rename = "type")]
    of: Type,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    sensitive: bool,
}

impl From<Output> for StoredOutput {
    fn from(output: Output) -> Self {
        Self {
            value: serde_json::value::to_raw_value(&output.value).unwrap_or_default(),
            of: output.value.type_of(),
            sensitive: output.sensitive,
        }
    }
}

impl TryFrom<StoredOutput> for Output {
    type Error = String;

    fn try_from(stored: StoredOutput) -> Result<Self, String> {
        Ok(Self {
            value: Value::from_typed_json(stored.value.get(), &stored.of)?,
            sensitive: stored.sensitive,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
enum StoredStep {
    GetAttr(Arc<str>),
    Index {
        value: InstanceKey,
        #[serde(rename = "type")]
        of: String,
    },
}

impl Serialize for Path {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let index = |value, of: Type| StoredStep::Index {
            value,
            of: of.keyword().into(),
        };
        out.collect_seq(self.0.iter().map(|step| match step {
            Step::Attribute(name) => StoredStep::GetAttr(name.clone()),
            Step::Index(at) => index(InstanceKey::Index(*at), Type::Number),
            Step::Key(key) => index(InstanceKey::Name(key.clone()), Type::String),
        }))
    }
}

impl<'de> Deserialize<'de> for Path {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let steps = Vec::<StoredStep>::deserialize(input)?.into_iter();
        let steps = steps.map_while(|step| match step {
            StoredStep::GetAttr(name) => Some(Step::Attribute(name)),
            StoredStep::Index { value, .. } => match value {
                InstanceKey::Index(at) => Some(Step::Index(at)),
                InstanceKey::Name(key) => Some(Step::Key(key)),
                InstanceKey::Single => None,
            },
        });
        Ok(Self(steps.collect()))
    }
}
