//! GFF V3.2, the game's format for structured data. It is read in place, and only as far as is needed.

mod load_script;

use encoding_rs::Encoding;
pub use load_script::{with_earlier_load_script, with_load_script};

use crate::outline::{Field, Label, Outline};

/// A file's six blocks, in order, with the size of what the header counts in each.
const STRUCTS: usize = 0;
const FIELDS: usize = 1;
const LABELS: usize = 2;
const DATA: usize = 3;
const FIELD_INDICES: usize = 4;
const LIST_INDICES: usize = 5;
const UNITS: [usize; 6] = [12, 12, 16, 1, 1, 1];
const HEADER: usize = 56;

/// Types of field.
const BYTE: usize = 0;
const CHAR: usize = 1;
const WORD: usize = 2;
const SHORT: usize = 3;
const DWORD: usize = 4;
const INT: usize = 5;
const FLOAT: usize = 8;
const STRING: usize = 10;
const RESREF: usize = 11;
const LOCALISED: usize = 12;
const LIST: usize = 15;

/// Real files nest five deep: an area, a store, its page, a bag, an item.
const DEEPEST: usize = 32;

type Damage = &'static str;
const OUTSIDE: Damage = "it points past its own end";

/// For the names of resources.
pub fn decode(text: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(text).0.into_owned()
}

pub fn outline(bytes: &[u8], code_page: &'static Encoding) -> Result<Outline, Damage> {
    let blocks = blocks(bytes)?;
    let meanings = blocks[LABELS].chunks_exact(UNITS[LABELS]).map(meaning).collect();
    Reader { blocks, meanings, code_page, allowance: bytes.len() }.outline(0, 0)
}

fn blocks(bytes: &[u8]) -> Result<[&[u8]; 6], Damage> {
    if bytes.get(4..8) != Some(b"V3.2") {
        return Err("it is not in the game's format, GFF V3.2");
    }
    let mut blocks = [&bytes[..0]; 6];
    for (index, block) in blocks.iter_mut().enumerate() {
        let size = word(bytes, 12 + index * 8)?.saturating_mul(UNITS[index]);
        if size > 0 {
            *block = slice(bytes, word(bytes, 8 + index * 8)?, size)?;
        }
    }
    Ok(blocks)
}

/// The numbers of a struct's fields.
fn members<'a>(blocks: &[&'a [u8]; 6], index: usize) -> Result<impl ExactSizeIterator<Item = usize> + use<'a>, Damage> {
    let record = slice(blocks[STRUCTS], index.saturating_mul(12), 12)?;
    Ok(numbers(match word(record, 8)? {
        0 => &[],
        1 => &record[4..8],
        count => slice(blocks[FIELD_INDICES], word(record, 4)?, count.saturating_mul(4))?,
    }))
}

fn meaning(label: &[u8]) -> Option<Label> {
    Label::of(label.split(|&byte| byte == 0).next()?)
}

struct Reader<'a> {
    blocks: [&'a [u8]; 6],
    meanings: Vec<Option<Label>>,
    code_page: &'static Encoding,
    /// How many more bytes may be read. A sound file's are read once at most; a damaged one can go round in circles.
    allowance: usize,
}

impl Reader<'_> {
    fn outline(&mut self, index: usize, depth: usize) -> Result<Outline, Damage> {
        if depth > DEEPEST {
            return Err("an object holds itself");
        }
        let members = members(&self.blocks, index)?;
        self.spend(12 + 12 * members.len())?;
        let fields: &[[[u8; 4]; 3]] = self.blocks[FIELDS].as_chunks().0.as_chunks().0;
        /// Enough for most objects, so that the list seldom grows.
        const USUAL_FIELDS: usize = 16;
        let mut outline = Outline { fields: Vec::with_capacity(members.len().min(USUAL_FIELDS)), guess: None };
        for member in members {
            let field = fields.get(member).ok_or(OUTSIDE)?;
            let [kind, label, value] = field.map(|word| u32::from_le_bytes(word) as usize);
            if let Some(label) = *self.meanings.get(label).ok_or(OUTSIDE)?
                && let Some(field) = self.field(kind, value, depth)?
            {
                outline.fields.push((label, field));
            }
        }
        Ok(outline)
    }

    /// A small value is in the field itself. For any other, `value` says where it is.
    fn field(&mut self, kind: usize, value: usize, depth: usize) -> Result<Option<Field>, Damage> {
        Ok(Some(match kind {
            BYTE => Field::Int((value as u8).into()),
            CHAR => Field::Int((value as i8).into()),
            WORD => Field::Int((value as u16).into()),
            SHORT => Field::Int((value as i16).into()),
            DWORD => Field::Int((value as u32).into()),
            INT => Field::Int((value as i32).into()),
            FLOAT => Field::Float(f32::from_bits(value as u32)),
            STRING | RESREF => Field::Text(self.text(kind, value)?),
            // Its size, its number in the talk table, how many languages it has, and then each one's number and text.
            LOCALISED if word(self.blocks[DATA], value + 8)? > 0 => Field::Text(self.text(STRING, value + 16)?),
            LIST => Field::List(self.list(value, depth)?),
            _ => return Ok(None),
        }))
    }

    fn list(&mut self, at: usize, depth: usize) -> Result<Vec<Outline>, Damage> {
        let lists = self.blocks[LIST_INDICES];
        let items = numbers(slice(lists, at + 4, word(lists, at)?.saturating_mul(4))?);
        self.spend(4 * items.len())?;
        let mut members = Vec::with_capacity(items.len());
        for item in items {
            members.push(self.outline(item, depth + 1)?);
        }
        Ok(members)
    }

    fn text(&mut self, kind: usize, at: usize) -> Result<String, Damage> {
        let data = self.blocks[DATA];
        let (prefix, length) = if kind == STRING { (4, word(data, at)?) } else { (1, slice(data, at, 1)?[0].into()) };
        let text = slice(data, at + prefix, length)?;
        self.spend(length)?;
        Ok(if kind == STRING { self.code_page.decode_without_bom_handling(text).0.into_owned() } else { decode(text) })
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Damage> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or("its parts overlap")?;
        Ok(())
    }
}

fn slice(bytes: &[u8], at: usize, size: usize) -> Result<&[u8], Damage> {
    bytes.get(at..).and_then(|rest| rest.get(..size)).ok_or(OUTSIDE)
}

fn word(bytes: &[u8], at: usize) -> Result<usize, Damage> {
    numbers(slice(bytes, at, 4)?).next().ok_or(OUTSIDE)
}

fn numbers(bytes: &[u8]) -> impl ExactSizeIterator<Item = usize> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize)
}
