//! A declaration's first line, as hover, signature help and the reference show it.

use bhv_compiler::ide::is_role;
use bhv_grammar::ast::{Body, Doc, ExternKind, Item, ItemKind, Param, Span};
use std::fmt;
use std::ops::Range;

/// A value that is longer than this, in characters, is cut short.
const LONGEST_VALUE: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// The keyword and the name.
    pub head: String,
    pub has_brackets: bool,
    pub params: Vec<Parameter>,
    /// What follows the brackets, such as ` -> Bool`.
    pub tail: String,
    pub doc: Doc,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub ty: String,
    pub default: Option<String>,
    pub is_spoken: bool,
    pub doc: Doc,
}

/// A part of an item as it is written, on one line. `text` is the item's file.
pub(crate) fn written(text: &str, item: &Item, span: Span) -> String {
    let lines = text.get(item.absolute(span).range()).unwrap_or_default().lines();
    let line = lines.map(str::trim).filter(|line| !line.starts_with("//")).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST_VALUE) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line,
    }
}

impl Parameter {
    pub(crate) fn of(text: &str, item: &Item, param: &Param) -> Parameter {
        Parameter {
            name: param.name.text.clone(),
            ty: written(text, item, param.ty.span),
            default: param.default.as_ref().map(|default| written(text, item, default.span)),
            is_spoken: param.spoken.is_some(),
            doc: param.doc.clone(),
        }
    }
}

impl Signature {
    pub(crate) fn of(text: &str, item: &Item) -> Signature {
        use {ExternKind as Extern, ItemKind::*};
        let header = &item.header;
        let written = |span| written(text, item, span);
        let types: Vec<String> = header.types.iter().map(|ty| written(ty.span)).collect();
        let mut tail = match (header.kind, &types[..]) {
            (_, []) => String::new(),
            (Fn | Extern(Extern::Fn | Extern::Event), [only]) => format!(" -> {only}"),
            (Extern(Extern::Event), several) => format!(" -> ({})", several.join(", ")),
            (Const | Var | AgentVar | ObjectVar | Extern(_), [first, ..]) => format!(": {first}"),
            (_, [first, ..]) => format!(" for {first}"),
        };
        tail.extend(
            header.group.iter().zip([" for ", " to "]).map(|(size, word)| format!("{word}{}", written(size.span))),
        );
        tail.extend(header.extends.iter().map(|base| format!(" extends {}", base.callee)));
        match &item.body {
            Body::Value(value) | Body::Bindings { value: Some(value), .. } if header.kind != Fn => {
                tail += &format!(" = {}", written(value.span));
            }
            Body::Variants(variants) => {
                let names: Vec<&str> = variants.iter().map(|variant| variant.name.text.as_str()).collect();
                tail += &format!(" {{ {} }}", names.join(", "));
            }
            Body::Fields(fields) if !fields.is_empty() => {
                let fields: Vec<String> = fields.iter().map(|field| written(field.span)).collect();
                tail += &format!(" {{ {} }}", fields.join("; "));
            }
            _ => {}
        }
        let params = header.params.iter().map(|param| Parameter::of(text, item, param));
        let is_called = is_role(header.kind)
            || matches!(
                header.kind,
                Fn | Lines | Task | Behaviour | Extern(Extern::Fn | Extern::Command | Extern::Action | Extern::Event)
            );
        Signature {
            head: format!(
                "{}{} {}",
                if header.is_private { "private " } else { "" },
                header.kind.keyword(),
                header.name
            ),
            has_brackets: is_called || !header.params.is_empty(),
            params: params.collect(),
            tail,
            doc: header.doc.clone(),
        }
    }

    /// Where each parameter is in the displayed signature, in bytes.
    pub fn param_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.params.iter().scan(self.head.len() + "(".len(), |start, param| {
            let range = *start..*start + param.to_string().len();
            *start = range.end + ", ".len();
            Some(range)
        })
    }

    /// With a line for each parameter, if one line would be long.
    pub(crate) fn laid_out(&self) -> String {
        let line = self.to_string();
        if line.chars().count() <= 80 || self.params.len() < 2 {
            return line;
        }
        let params: String = self.params.iter().map(|param| format!("    {param},\n")).collect();
        format!("{}(\n{params}){}", self.head, self.tail)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params: Vec<String> = self.params.iter().map(Parameter::to_string).collect();
        let brackets = if self.has_brackets { format!("({})", params.join(", ")) } else { String::new() };
        write!(f, "{}{brackets}{}", self.head, self.tail)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_spoken { "spoken " } else { "" })?;
        write!(f, "{}{}{}", self.name, if self.ty.is_empty() { "" } else { ": " }, self.ty)?;
        self.default.iter().try_for_each(|default| write!(f, " = {default}"))
    }
}
