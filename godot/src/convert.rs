//! Values, to and from scripts.

use crate::interface::Type;
use crate::location::{BhvLocation, Locations, on_the_ground};
use crate::nodes::Nodes;
use bhv_vm::{Object, Stage, Value};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::time::Duration;

#[derive(Default)]
pub struct Converter {
    pub nodes: Nodes,
    locations: Locations,
    /// To a script, a value of an `extern type` is a name. The VM holds its hash, which is the same in every run.
    pub names: FxHashMap<u32, StringName>,
}

impl Converter {
    pub fn opaque(&mut self, name: &str) -> u32 {
        if name.is_empty() {
            return 0;
        }
        // FNV-1a.
        let bits = name.bytes().fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        self.names.entry(bits).or_insert_with(|| name.into());
        bits
    }

    pub fn variant(&self, value: &Value) -> Variant {
        match value {
            Value::Bool(truth) => truth.to_variant(),
            Value::Int(whole) => whole.to_variant(),
            Value::Float(number) => number.to_variant(),
            Value::Text(text) => (&**text).to_variant(),
            Value::Duration(time) => time.as_secs_f64().to_variant(),
            Value::Location(at) => self.locations.variant(at),
            Value::Object(object) => self.nodes.variant(*object),
            Value::Variant(variant) => StringName::from(&*variant.0).to_variant(),
            Value::Opaque(bits) => {
                self.names.get(bits).map_or_else(|| StringName::default().to_variant(), StringName::to_variant)
            }
            Value::List(items) => items.iter().map(|item| self.variant(item)).collect::<VarArray>().to_variant(),
            _ => Variant::nil(),
        }
    }

    /// None if it is of another type.
    pub fn value(&mut self, stage: &Stage, ty: &Type, given: &Variant) -> Option<Value> {
        Some(match ty {
            Type::Bool => Value::Bool(given.try_to().ok()?),
            Type::Int => Value::Int(given.try_to().ok()?),
            Type::Time => Value::Int(given.try_to().ok().or_else(|| minutes(&text(given)?))?),
            Type::Float => Value::Float(number(given)? as f32),
            Type::Duration => {
                let milliseconds = (number(given)? * 1000.0).round();
                Value::Duration(Duration::from_millis((milliseconds >= 0.0).then_some(milliseconds as u64)?))
            }
            Type::Text => Value::Text(text(given)?.into()),
            Type::Enum => Value::Variant(bhv_vm::Variant(text(given)?.into())),
            Type::Opaque => Value::Opaque(self.opaque(&text(given)?)),
            Type::Object => Value::Object(self.object(given)?),
            Type::Location => self.location(stage, given)?,
            Type::Optional(_) if is_null(given) => Value::None,
            Type::Optional(inner) => self.value(stage, inner, given)?,
            Type::List(inner) => {
                let items = items(given)?;
                Value::List(items.iter().map(|item| self.value(stage, inner, item)).collect::<Option<_>>()?)
            }
        })
    }

    fn object(&self, given: &Variant) -> Option<Object> {
        if is_null(given) {
            return Some(Object::GONE);
        }
        let node: Gd<Node> = given.try_to().ok()?;
        // One that has been destroyed, or has yet to be taken in, is as one that is gone.
        self.nodes.object(node.instance_id()).or_else(|| (!node.get("_handle").is_nil()).then_some(Object::GONE))
    }

    fn location(&self, stage: &Stage, given: &Variant) -> Option<Value> {
        let at = |position| Some(BhvLocation { position, direction: Vector3::FORWARD, area: 0 }.to_vm());
        let location = match given.get_type() {
            VariantType::VECTOR3 => at(given.to()),
            VariantType::VECTOR2 => at(on_the_ground(given.to::<Vector2>() / self.nodes.pixels_per_metre)),
            _ => match given.try_to::<Gd<BhvLocation>>() {
                Ok(location) => Some(location.bind().to_vm()),
                Err(_) => stage.location(self.object(given)?),
            },
        };
        location.map(Value::Location)
    }
}

fn is_null(given: &Variant) -> bool {
    given.is_nil() || given.get_type() == VariantType::OBJECT && !given.booleanize()
}

fn number(given: &Variant) -> Option<f64> {
    given.try_to().ok().or_else(|| given.try_to::<i64>().ok().map(|whole| whole as f64))
}

fn text(given: &Variant) -> Option<String> {
    matches!(given.get_type(), VariantType::STRING | VariantType::STRING_NAME).then(|| given.stringify().to_string())
}

fn items(given: &Variant) -> Option<Vec<Variant>> {
    match given.get_type() {
        VariantType::PACKED_STRING_ARRAY => {
            Some(given.to::<PackedStringArray>().as_slice().iter().map(GString::to_variant).collect())
        }
        _ => Some(given.try_to::<AnyArray>().ok()?.iter_shared().collect()),
    }
}

/// From "08:30".
fn minutes(written: &str) -> Option<i32> {
    let (hour, minute) = written.split_once(':')?;
    let (hour, minute): (u8, u8) = (hour.parse().ok()?, minute.parse().ok()?);
    (minute < 60).then_some(i32::from(hour) * 60 + i32::from(minute))
}
