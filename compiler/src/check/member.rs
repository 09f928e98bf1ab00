//! What follows an object and a dot.

use super::place::Place;
use super::*;
use std::slice::from_ref;

impl Checker<'_> {
    /// `fridge.food`, `offer.buyer.purse`. `None` if the path begins with no value, or has a meaning as a whole.
    pub(super) fn dotted_place(&mut self, path: &ast::Path) -> Option<Place> {
        let names = &path.names[..];
        if names.len() == 1 || path.is_broken() || self.has_meaning_as_a_whole(names) {
            return None;
        }
        let length = (1..names.len()).rev().find(|&length| self.is_value(&names[..length]))?;
        let head = ast::Path { names: names[..length].to_vec() };
        // Checking a declaration that `mentions` did not foresee could wait on this one.
        if !self.is_object_var(&names[length]) && !self.in_test() && !self.is_local(&head) {
            self.unknown_member(&head.to_string(), &names[length]);
            return Some(Place::invalid());
        }
        let head = ast::Expr { span: head.span(), kind: ast::ExprKind::Name(head) };
        Some(self.members(&head, &names[length..]))
    }

    /// `@well.food`, `@ann.opinion(@hero)`
    pub(super) fn member_place(&mut self, of: &ast::Expr, member: &ast::Expr) -> Place {
        match &member.kind {
            ast::ExprKind::Name(path) => self.members(of, &path.names),
            ast::ExprKind::Call(call) => {
                let table = self.members(of, &call.callee.names);
                self.keyed(table, call)
            }
            _ => Place::invalid(),
        }
    }

    fn is_object_var(&self, name: &ast::Name) -> bool {
        self.peek(from_ref(name), Want::ObjectVar).is_some()
    }

    /// Whether it is a library's declaration, or is meant as a part of an enum, a topic or a motivation.
    fn has_meaning_as_a_whole(&self, names: &[ast::Name]) -> bool {
        let Some((last, owner)) = names.split_last() else { return true };
        let has_part = |def: Def| match def.decl(self.db).map(|decl| decl.body(self.db)) {
            Some(ast::Body::Fields(fields)) => fields.iter().any(|field| field.name.text == last.text),
            Some(ast::Body::Variants(variants)) => variants.iter().any(|variant| variant.name.text == last.text),
            _ => false,
        };
        self.peek(names, Want::Value).is_some()
            || self.peek(owner, Want::Owner).is_some_and(|(def, kind)| {
                !self.is_object_var(last) || matches!(kind, ItemKind::Extern(_)) || has_part(def)
            })
    }

    fn is_value(&self, names: &[ast::Name]) -> bool {
        let is_plain = match names {
            [only] => {
                self.find_local(&only.text).is_some()
                    || Builtin::named(&only.text).is_some_and(|builtin| builtin.kind == BuiltinKind::Value)
            }
            [owner @ .., _] => self.peek(owner, Want::Owner).is_some_and(|(_, kind)| kind == ItemKind::Topic),
            [] => false,
        };
        is_plain || self.peek(names, Want::Value).is_some()
    }

    /// The last of a chain of variables, each of the object that the one before it holds.
    fn members(&mut self, head: &ast::Expr, mut names: &[ast::Name]) -> Place {
        let mut of = self.infer(head);
        let mut span = head.span;
        loop {
            if names.iter().any(|name| name.text.is_empty()) || !self.has_members(&of, span, &names[0]) {
                return Place::invalid();
            }
            let (place, taken) = match self.object_var(&names[0]) {
                Some((def, ty)) => (Place::new(Var::Object(def), ty, Some(of)), 1),
                None if self.is_object_var(&names[0]) => (Place::invalid(), 1),
                None if self.in_test() => self.inspect(of, span, names),
                None => {
                    self.unknown_member(&self.written_or(span, "…"), &names[0]);
                    return Place::invalid();
                }
            };
            span = span.to(names[taken - 1].span);
            if !place.ty.is_invalid() {
                self.effect(Effect::Live, &self.written_or(span, &names[0].text), span);
            }
            names = &names[taken..];
            if names.is_empty() {
                return place;
            }
            of = self.recall(place, span);
        }
    }

    /// Reports a value that is no object.
    fn has_members(&mut self, of: &Expr, span: Span, name: &ast::Name) -> bool {
        match &of.ty {
            Type::Object(_) => return true,
            ty if ty.is_invalid() => {}
            Type::Optional(held) if matches!(**held, Type::Object(_)) => self.unopened(span, false),
            ty => {
                let owner = self.written_or(span, "…");
                let message =
                    format!("{} is {}, which has no parts to name with a dot", self.quoted(span), self.describe(ty));
                let help = match self.is_called(name) {
                    true => format!("Write `{}({owner})`.", name.text),
                    false => "Only an object has variables.".to_owned(),
                };
                self.error("E0106", name.span, message).help(help);
            }
        }
        false
    }

    /// The object variable of this name, with its type.
    pub(super) fn object_var(&mut self, name: &ast::Name) -> Option<(Def, Type)> {
        let def = match self.names.lookup(self.db, self.imports, from_ref(name), Want::ObjectVar) {
            Lookup::Found((def, ItemKind::ObjectVar)) => def,
            Lookup::Ambiguous((first, _), (second, _)) => {
                let [first, second] = [first, second].map(|def| def.library(self.db));
                self.error("E0104", name.span, format!("both `{first}` and `{second}` have a `{}`", name.text))
                    .help("Move this to a file that uses only one of them.");
                return None;
            }
            Lookup::Found(_) | Lookup::Missing => return None,
        };
        self.refers(def, name.span);
        let ty = export(self.db, def).variable().map_or(Type::Invalid, |variable| variable.value.ty.clone());
        self.note(name.span, Referent::Item(def), Some(&ty));
        Some((def, ty))
    }

    fn is_called(&self, name: &ast::Name) -> bool {
        let declares = |want| self.peek_anywhere(&name.text, want).is_some();
        let is_declared = declares(Want::Function) || declares(Want::Routine);
        is_declared || Builtin::named(&name.text).is_some_and(|builtin| builtin.kind == BuiltinKind::Function)
    }

    /// Whether [`Checker::unknown_member`] would know what was meant.
    pub(super) fn may_mean_another(&self, name: &ast::Name) -> bool {
        let is_elsewhere = self.peek_anywhere(&name.text, Want::ObjectVar).is_some();
        is_elsewhere || self.is_called(name) || self.nearest_in_sight(&name.text, Want::ObjectVar).is_some()
    }

    /// Reports a name after `owner` and a dot that is no object variable.
    pub(super) fn unknown_member(&mut self, owner: &str, name: &ast::Name) {
        let word = name.text.as_str();
        if self.imports.broken
            || self.unused_library(word, name.span, Want::ObjectVar)
            || self.kept_private(from_ref(name), name.span, Want::ObjectVar)
        {
            return;
        }
        let is_own = self
            .find_local(word)
            .is_some_and(|local| matches!(local.kind(), MemberKind::Variable | MemberKind::Motive))
            || self.peek(from_ref(name), Want::Value).is_some_and(|(_, kind)| kind == ItemKind::AgentVar);
        let is_called = self.is_called(name);
        let near = self.nearest_in_sight(word, Want::ObjectVar);
        let problem = self.error("E0106", name.span, format!("there is no object variable called `{word}`"));
        match near {
            _ if is_own && owner == "self" => {
                problem.help(format!("An agent's own `{word}` needs no `self.` in front."))
            }
            _ if is_own => problem.help(format!(
                "An agent's `{word}` is its own. For one that others can use, declare `object var {word}`."
            )),
            _ if is_called => problem.help(format!("To ask or do something of an object, write `{word}({owner})`.")),
            Some(near) => problem.did_you_mean(near),
            None => problem.help(format!("To give every object one, declare `object var {word} = …`.")),
        };
    }
}
