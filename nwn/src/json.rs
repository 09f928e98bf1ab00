//! GFF as nasher stores it: JSON in which every field is `{"type": …, "value": …}`.

use std::borrow::Cow;
use std::fmt;

use bhv_files::decode;
use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::outline::{Field, LOAD_SCRIPT, Label, Outline};

pub fn outline(bytes: &[u8]) -> serde_json::Result<Outline> {
    let decoded = decode(bytes);
    Ok(Outline { guess: decoded.guess, ..serde_json::from_str(&decoded.text)? })
}

/// The same file with another load script, and its layout kept.
pub fn with_load_script(bytes: &[u8], script: &str) -> Result<Vec<u8>, String> {
    let is_utf16 = encoding_rs::Encoding::for_bom(bytes).is_some_and(|(_, length)| length == 2);
    let mut text = if is_utf16 { decode(bytes).text.into_owned().into_bytes() } else { bytes.to_vec() };
    let (place, replacement) = match load_script_literal(&text) {
        Some(literal) => (literal, serde_json::Value::from(script).to_string()),
        None => {
            let inside = text.iter().position(|&byte| byte == b'{').map_or(0, |brace| brace + 1);
            (inside..inside, added_field(script))
        }
    };
    text.splice(place, replacement.into_bytes());
    match outline(&text) {
        Ok(outline) if outline.text(Label::LoadScript) == script => Ok(text),
        _ => Err(format!("its `{LOAD_SCRIPT}` is not written as nasher writes it")),
    }
}

/// Undoes [`with_load_script`].
pub fn with_earlier_load_script(bytes: &[u8], ours: &str, earlier: &str) -> Result<Vec<u8>, String> {
    let added = added_field(ours);
    let inside = bytes.iter().position(|&byte| byte == b'{').map_or(0, |brace| brace + 1);
    match bytes[inside..].strip_prefix(added.as_bytes()) {
        Some(rest) if earlier.is_empty() => Ok([&bytes[..inside], rest].concat()),
        _ => with_load_script(bytes, earlier),
    }
}

fn added_field(script: &str) -> String {
    format!(r#" "{LOAD_SCRIPT}": {{"type": "resref", "value": "{script}"}},"#)
}

fn load_script_literal(text: &[u8]) -> Option<std::ops::Range<usize>> {
    let start = after_key(text, after_key(text, 0, LOAD_SCRIPT)?, "value")?;
    let mut strings = serde_json::Deserializer::from_slice(&text[start..]).into_iter::<IgnoredAny>();
    strings.next()?.ok()?;
    Some(start..start + strings.byte_offset())
}

/// Where the value of the next such key starts.
fn after_key(text: &[u8], from: usize, key: &str) -> Option<usize> {
    let quoted = format!("\"{key}\"");
    (from..text.len()).find_map(|at| {
        let value = text[at..].strip_prefix(quoted.as_bytes())?.trim_ascii_start().strip_prefix(b":")?;
        Some(text.len() - value.trim_ascii_start().len())
    })
}

#[derive(Deserialize)]
struct Typed {
    value: Field,
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(OutlineVisitor)
    }
}

struct OutlineVisitor;

impl<'de> Visitor<'de> for OutlineVisitor {
    type Value = Outline;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object with the resource's fields")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Outline, A::Error> {
        let mut outline = Outline::default();
        while let Some(Key(key)) = fields.next_key()? {
            match Label::of(key.as_bytes()) {
                Some(label) => outline.fields.push((label, fields.next_value::<Typed>()?.value)),
                None => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        Ok(outline)
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FieldVisitor)
    }
}

struct FieldVisitor;

impl<'de> Visitor<'de> for FieldVisitor {
    type Value = Field;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a number, a text or a list")
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Field, E> {
        Ok(Field::Int(value))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Field, E> {
        Ok(Field::Int(value as i64))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Field, E> {
        Ok(Field::Float(value as f32))
    }

    /// JSON has no other way to write a float that is not a number.
    fn visit_unit<E: Error>(self) -> Result<Field, E> {
        Ok(Field::Float(f32::NAN))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Field, E> {
        Ok(Field::Text(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut members: A) -> Result<Field, A::Error> {
        let mut list = Vec::new();
        while let Some(member) = members.next_element()? {
            list.push(member);
        }
        Ok(Field::List(list))
    }

    /// A text by the numbers of its languages, with its number in the talk table as `id`.
    fn visit_map<A: MapAccess<'de>>(self, mut languages: A) -> Result<Field, A::Error> {
        let mut first = None;
        while let Some(Key(key)) = languages.next_key()? {
            if first.is_none() && key.parse::<u32>().is_ok() {
                first = Some(languages.next_value()?);
            } else {
                languages.next_value::<IgnoredAny>()?;
            }
        }
        Ok(Field::Text(first.unwrap_or_default()))
    }
}
