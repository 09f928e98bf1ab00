//! Between the compiler's offsets, in bytes, and JavaScript's, in UTF-16 units.

use bhv_ide::{Span, TextEdit};
use serde_json::{Value, json};

pub struct Offsets<'t> {
    text: &'t str,
    /// The start of the text, and the end of each character that is not ASCII: in bytes, and in units.
    marks: Vec<(u32, u32)>,
}

impl<'t> Offsets<'t> {
    pub fn new(text: &'t str) -> Offsets<'t> {
        let mut marks = vec![(0, 0)];
        let mut units = 0;
        for (start, letter) in text.char_indices() {
            units += letter.len_utf16();
            if !letter.is_ascii() {
                marks.push(((start + letter.len_utf8()) as u32, units as u32));
            }
        }
        Offsets { text, marks }
    }

    pub fn in_units(&self, bytes: u32) -> u32 {
        let bytes = self.text.floor_char_boundary(bytes as usize) as u32;
        let (mark_bytes, mark_units) = self.marks[self.marks.partition_point(|mark| mark.0 <= bytes) - 1];
        mark_units + (bytes - mark_bytes)
    }

    /// The middle of a surrogate pair counts as its start, and what is past the end as the end.
    pub fn in_bytes(&self, units: u32) -> u32 {
        let (mark_bytes, mark_units) = self.marks[self.marks.partition_point(|mark| mark.1 <= units) - 1];
        self.text.floor_char_boundary(mark_bytes.saturating_add(units - mark_units) as usize) as u32
    }

    pub fn range(&self, span: Span) -> Value {
        json!({ "from": self.in_units(span.start), "to": self.in_units(span.end.max(span.start)) })
    }

    /// As CodeMirror takes it.
    pub fn change(&self, edit: &TextEdit) -> Value {
        let mut change = self.range(edit.span);
        change["insert"] = edit.text.as_str().into();
        change
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_boundary_goes_there_and_back() {
        let text = "é a\n旅人🙂🙂x👩‍🍳";
        let offsets = Offsets::new(text);
        for bytes in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
            let units = text[..bytes].encode_utf16().count() as u32;
            assert_eq!(offsets.in_units(bytes as u32), units);
            assert_eq!(offsets.in_bytes(units), bytes as u32);
        }
    }

    #[test]
    fn what_is_no_boundary_goes_back_to_one() {
        let offsets = Offsets::new("a🙂b");
        assert_eq!([2, 99, u32::MAX].map(|units| offsets.in_bytes(units)), [1, 6, 6]);
        assert_eq!([3, 99].map(|bytes| offsets.in_units(bytes)), [1, 4]);
    }
}
