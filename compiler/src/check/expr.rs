//! Expressions, and the names in them.

use super::inline::Origin;
use super::*;
use ast::ExternKind as X;

impl Checker<'_> {
    /// An expression that must serve as `want`. After a mistake, its type is invalid.
    pub fn check(&mut self, expr: &ast::Expr, want: &Type) -> Expr {
        let value = self.hinted(expr, Some(want));
        self.convert(value, want, expr)
    }

    pub fn infer(&mut self, expr: &ast::Expr) -> Expr {
        self.hinted(expr, None)
    }

    /// A value that the compiler can work out: an `Int`, `Float`, `Text` or `Tag` node. `place` names where it stands.
    pub fn constant(&mut self, expr: &ast::Expr, want: &Type, place: &'static str) -> Option<Expr> {
        let before = self.notes.problems.len();
        let value = self.with_purity(Purity::Fixed(place), |checker| checker.check(expr, want));
        let value = match value.kind {
            // A tag of one kind, serving as a wider one.
            ExprKind::Let { value: tag, body, .. }
                if matches!((&tag.kind, &body.kind), (ExprKind::Tag(_), ExprKind::Read(Var::Local(_)))) =>
            {
                *tag
            }
            kind => Expr { kind, ..value },
        };
        if matches!(value.kind, ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Text(_) | ExprKind::Tag(_)) {
            return Some(value);
        }
        if self.notes.problems.len() == before && !value.has_mistake() {
            self.error("E0403", expr.span, format!("{place} must be a fixed value"))
                .help("Write it out, or use a `const`.");
        }
        None
    }

    /// Records the names in an expression that has no known place, and reports nothing.
    pub(super) fn skim(&mut self, expr: &ast::Expr) {
        let problems = self.notes.problems.len();
        let uses = self.notes.facts.uses.len();
        let company = self.company;
        self.infer(expr);
        self.notes.problems.truncate(problems);
        self.notes.facts.uses[uses..].iter_mut().for_each(|used| used.runs = None);
        self.company = company;
    }

    pub(super) fn skim_args(&mut self, call: &ast::Call) {
        call.args.iter().for_each(|arg| self.skim(&arg.value));
    }

    /// `want` guides lists, branches and messages. The result may still be of another type.
    pub(super) fn hinted(&mut self, expr: &ast::Expr, want: Option<&Type>) -> Expr {
        let value = match &expr.kind {
            ast::ExprKind::Bool(value) => Expr::bool(*value),
            ast::ExprKind::None => Expr::new(Type::Nothing.optional(), ExprKind::Zero),
            ast::ExprKind::Number { digits, unit } => self.number(digits, unit, false, expr.span),
            ast::ExprKind::Time { hour, minute } => self.time(*hour, *minute, expr.span),
            ast::ExprKind::Text(parts) => self.text(parts, expr.span),
            ast::ExprKind::Tag(tag) => self.tag(tag, expr.span),
            ast::ExprKind::Name(path) => self.name(path, want),
            ast::ExprKind::Call(call) => self.call(call, want),
            ast::ExprKind::Member { of, member } => {
                let place = self.member_place(of, member);
                self.recall(place, expr.span)
            }
            ast::ExprKind::Anybody(anybody) => self.misplaced_anybody(anybody, expr.span),
            ast::ExprKind::List(items) => self.list(items, want, expr.span),
            ast::ExprKind::Index { list, index } => self.index(list, index),
            ast::ExprKind::Unary { op, operand } => self.unary(*op, operand, expr.span),
            ast::ExprKind::Binary { op, op_span, left, right } => self.binary(*op, *op_span, left, right, want),
            ast::ExprKind::If { condition, then, otherwise } => self.conditional(condition, then, otherwise, want),
            ast::ExprKind::Error => Expr::invalid(),
        };
        if let Some(shown) = &mut self.shown {
            shown.consider(expr, &value, self.locals.len());
        }
        value
    }

    fn index(&mut self, list: &ast::Expr, index: &ast::Expr) -> Expr {
        let items = self.any_list(list, None);
        if items.ty == Type::Invalid {
            self.skim(index);
            return items;
        }
        let at = self.check(index, &Type::Int);
        match &items.ty {
            Type::List(item) => Expr::op(Type::Optional(item.clone()), Op::Index, [items, at]),
            _ => Expr::invalid(),
        }
    }

    /// A list of anything. A tag is all who have it.
    pub(super) fn any_list(&mut self, expr: &ast::Expr, item: Option<&Type>) -> Expr {
        let literal = matches!(expr.kind, ast::ExprKind::List(_));
        let value = self.hinted(expr, item.filter(|_| literal).map(|item| item.clone().list()).as_ref());
        match (&value.ty, &value.kind) {
            (Type::List(_), _) => return value,
            (_, ExprKind::Tag(_)) => return Expr::new(value.ty.list(), value.kind),
            (Type::Text | Type::Object(_), _) => {
                return Expr::new(value.ty.clone().list(), ExprKind::List(vec![value]));
            }
            (ty, _) if ty.is_invalid() => {}
            (Type::Optional(inner), _) if matches!(**inner, Type::List(_)) => self.unopened(expr.span, false),
            (ty, _) => {
                let message = format!("a list is needed here, but {} is {}", self.quoted(expr.span), self.describe(ty));
                self.error("E0200", expr.span, message).help("A list is written in square brackets: `[1, 2, 3]`.");
            }
        }
        Expr::invalid()
    }

    pub(super) fn require_optional(&mut self, value: Expr, span: Span, help: &str) -> Expr {
        if matches!(value.ty, Type::Optional(_)) || value.ty.is_invalid() {
            return value;
        }
        let is_object = matches!(value.ty, Type::Object(_));
        let help = if is_object {
            "To test whether it is still there, use `exists(…)`; to test its kind, `let x: Creature = …`."
        } else {
            help
        };
        let message = format!("{} is never `none`, so there is nothing to open", self.quoted(span));
        self.error("E0202", span, message).help(help);
        Expr::invalid()
    }

    fn conditional(
        &mut self,
        condition: &ast::Condition,
        then: &ast::Expr,
        otherwise: &ast::Expr,
        want: Option<&Type>,
    ) -> Expr {
        let outer = self.locals.len();
        let (test, name) = match condition {
            ast::Condition::Test(test) => (self.check(test, &Type::Bool), None),
            ast::Condition::Let { name, ty, value } => {
                let optional = self.optional(ty.as_ref(), value);
                let held = optional.ty.held();
                (optional, Some(self.declare(name, held, MemberKind::Local, value.span.end)))
            }
        };
        let first = self.hinted(then, want);
        self.close_scope(outer, then.span.end);
        let second = self.hinted(otherwise, want);
        let (first, second) = self.either((first, then), (second, otherwise), want);
        if first.ty.is_invalid() || second.ty.is_invalid() {
            return Expr::invalid();
        }
        match (name, &test.kind) {
            (None, ExprKind::Int(0)) => second,
            (None, ExprKind::Int(_)) => first,
            (None, _) => choose(test, first, second),
            (Some(name), _) => self.shared(test, &name.clone(), |_, optional| {
                choose(is_some(optional.clone()), bind(name, unwrap(optional), first), second)
            }),
        }
    }

    /// Two values that stand in each other's place, as one type.
    pub(super) fn either(
        &mut self,
        first: (Expr, &ast::Expr),
        second: (Expr, &ast::Expr),
        want: Option<&Type>,
    ) -> (Expr, Expr) {
        let common = types::common(self.db, &first.0.ty, &second.0.ty);
        let ty = match (want, common) {
            (Some(want), _) if self.fits(&first.0, want) || self.fits(&second.0, want) => want.clone(),
            (_, Some(common)) => common,
            _ if matches!(first.1.kind, ast::ExprKind::Number { ref unit, .. } if unit.is_empty()) => {
                second.0.ty.clone()
            }
            _ if self.fits(&first.0, &second.0.ty) => second.0.ty.clone(),
            _ => first.0.ty.clone(),
        };
        (self.convert(first.0, &ty, first.1), self.convert(second.0, &ty, second.1))
    }

    pub(super) fn name(&mut self, path: &ast::Path, want: Option<&Type>) -> Expr {
        let is_wanted_type = match want.map(Type::core) {
            Some(Type::Enum(def) | Type::Opaque(def)) => def.name(self.db) == path.names[0].text,
            _ => false,
        };
        if !is_wanted_type && let Some(place) = self.dotted_place(path) {
            return self.recall(place, path.span());
        }
        let value = self.plain_name(path, want);
        match &value.ty {
            Type::Table(table) => self.lacks_key(table, path.span()),
            _ => value,
        }
    }

    /// One that is not an object's variable. It may be a whole table.
    pub(super) fn plain_name(&mut self, path: &ast::Path, want: Option<&Type>) -> Expr {
        let span = path.span();
        if path.is_broken() {
            return Expr::invalid();
        }
        if let Some(found) = path.single().and_then(|name| self.find_local(&name.text)).cloned() {
            self.check_one_motive(&found, span);
            self.note(span, found.referent, Some(&found.ty));
            if !matches!(found.var, Var::Local(_)) {
                self.effect(Effect::Live, &found.name, span);
            }
            return Expr::read(found.ty, found.var);
        }
        if let Some(builtin) = self.builtin_at(path, Want::Value, &[BuiltinKind::Value]) {
            return self.builtin_value(builtin.name, span);
        }
        if path.names.len() > 1
            && self.peek(&path.names, Want::Value).is_none()
            && let Some(member) = self.member(path, want)
        {
            return member;
        }
        self.declared_value(path, want)
    }

    pub(super) fn declared_value(&mut self, path: &ast::Path, want: Option<&Type>) -> Expr {
        let span = path.span();
        let Some((def, kind)) = self.resolve_names(&path.names, Want::Value, want) else { return Expr::invalid() };
        let noted = self.notes.occurrences.len() - 1;
        let value = match kind {
            ItemKind::Cue => self.cue_value(def, &ast::Call { span, callee: path.clone(), args: Vec::new() }),
            ItemKind::Lines => self.group_as_list(def, span),
            _ => self.item_value(def, kind, span),
        };
        self.notes.occurrences[noted].ty = Some(value.ty.clone());
        value
    }

    fn item_value(&mut self, def: Def, kind: ItemKind, span: Span) -> Expr {
        let db = self.db;
        let name = def.name(self.db);
        if kind == ItemKind::Extern(X::Const) {
            self.calls_extern(def, span);
            return Expr::new(signature(db, def).result(), ExprKind::Ask(ExternRef::Declared(def), Vec::new()));
        }
        self.refers(def, span);
        match (export(db, def), kind) {
            (Fragment::Const(value), _) => self.inline(value, &Origin { def, name, span }, Vec::new()),
            (Fragment::Variable(variable), ItemKind::Var) => {
                let is_table = matches!(variable.value.ty, Type::Table(_));
                self.effect(if is_table { Effect::Live } else { Effect::Flag }, name, span);
                Expr::read(variable.value.ty.clone(), Var::Global(def))
            }
            (Fragment::Variable(variable), _) => {
                if self.in_test() {
                    self.error("E0407", span, format!("each agent has its own `{name}`, and a test is not an agent"))
                        .help(format!("Say whose, as in `@benny.{name}`."));
                }
                self.effect(Effect::Live, name, span);
                Expr::read(variable.value.ty.clone(), Var::Agent(def))
            }
            _ => Expr::invalid(),
        }
    }

    fn builtin_value(&mut self, name: &str, span: Span) -> Expr {
        if name == "partner" {
            self.need_company(None, name, span);
            return Expr::op(Type::Object(Kind::Partner), Op::Partner, []);
        }
        if matches!(name, "members" | "place") {
            self.need_members(name, span);
            let everybody = Expr::op(Type::Object(Kind::Partner).list(), Op::Members, []);
            return if name == "place" { Expr::op(Type::Int, Op::Place, []) } else { everybody };
        }
        self.needs_agent(name, span);
        self.effect(Effect::Live, name, span);
        if name == "self" { self.me() } else { Expr::op(Type::Location, Op::Home, []) }
    }

    /// `Mood.Calm`, `offer.accepted`, `Evening.thirst`. `None` if the path is not of that sort.
    fn member(&mut self, path: &ast::Path, want: Option<&Type>) -> Option<Expr> {
        let (db, (name, owner)) = (self.db, path.names.split_last()?);
        let def = match (self.peek(owner, Want::Owner), want.map(Type::core), owner) {
            (Some(_), ..) => match self.resolve_names(owner, Want::Owner, None) {
                Some((def, _)) => def,
                None => return Some(Expr::invalid()),
            },
            // An option's values can be written in a file that does not use the library of their type.
            (None, Some(&(Type::Enum(def) | Type::Opaque(def))), [only]) if def.name(db) == only.text => {
                self.note(only.span, Referent::Item(def), None);
                def
            }
            (None, _, [only]) if Builtin::named(&only.text).is_some() => {
                self.unknown_member(&only.text, name);
                return Some(Expr::invalid());
            }
            _ if self.names.prefix(&path.names).is_some_and(|(_, words)| words == owner.len()) => return None,
            _ => {
                self.resolve_names(owner, Want::Owner, None);
                return Some(Expr::invalid());
            }
        };
        Some(self.member_of(def, path))
    }

    fn member_of(&mut self, def: Def, path: &ast::Path) -> Expr {
        let db = self.db;
        let name = path.last();
        let kind = signature(self.db, def).kind;
        let (what, known) = match kind {
            ItemKind::Motivation => return self.qualified_motive(def, path),
            ItemKind::Extern(_) => {
                let home = self.names.library(def.library(db)).map(|index| &self.names.libraries[index]);
                let full = format!("{}.{}", def.name(db), name.text);
                if let Some((value, kind @ ItemKind::Extern(_))) =
                    home.and_then(|home| home.find(self.db, self.imports, &full, Want::Value))
                {
                    self.note(name.span, Referent::Item(value), None);
                    return self.item_value(value, kind, path.span());
                }
                ("value", self.values_of(&Type::Opaque(def)))
            }
            _ => match export(db, def) {
                Fragment::Enum(item, spans) => {
                    let ty = Type::Enum(def);
                    if let Some(index) = item.variants.iter().position(|variant| *variant == name.text) {
                        self.note(name.span, Referent::Member(def, spans[index], MemberKind::Variant), Some(&ty));
                        return Expr::new(ty, ExprKind::Int(index as i32));
                    }
                    ("value", item.variants.clone())
                }
                Fragment::Topic(topic, members) => {
                    if let Some(index) = topic.fields.iter().position(|field| field.name == name.text) {
                        let ty = topic.fields[index].value.ty.clone();
                        self.note(name.span, Referent::Member(def, members.spans[index], MemberKind::Field), Some(&ty));
                        self.refers(def, path.span());
                        self.need_company(Some(def), &path.to_string(), path.span());
                        return Expr::read(ty, Var::Shared(SharedRef { topic: def, index: index as u32 }));
                    }
                    if members.incomplete {
                        return Expr::invalid();
                    }
                    ("field", topic.fields.iter().map(|field| field.name.clone()).collect())
                }
                _ => return Expr::invalid(),
            },
        };
        let problem =
            self.error("E0106", name.span, format!("`{}` has no {what} called `{}`", def.name(db), name.text));
        match nearest(&name.text, known.iter().map(String::as_str)) {
            Some(near) => problem.did_you_mean(near),
            None if known.is_empty() => problem.help(format!("It has no {what}s.")),
            None => problem.help(format!("It has {}.", listed(&known, "and"))),
        };
        Expr::invalid()
    }

    /// Reports a name that two of the role's motivations have.
    fn check_one_motive(&mut self, found: &Local, span: Span) {
        let Referent::Member(second, _, MemberKind::Motive) = found.referent else { return };
        let rival = self.locals.named(&found.name).find(|local| local.kind() == MemberKind::Motive);
        if let Some(&Referent::Member(first, ..)) =
            rival.map(|rival| &rival.referent).filter(|rival| **rival != found.referent)
        {
            let first = first.name(self.db);
            let second = second.name(self.db);
            let name = &found.name;
            self.error("E0104", span, format!("both `{first}` and `{second}` have a motive called `{name}`"))
                .help(format!("Write `{first}.{name}` or `{second}.{name}`."))
                .replace(format!("{first}.{name}"));
        }
    }

    /// `Evening.thirst`, for a role with two motives of one name.
    fn qualified_motive(&mut self, motivation: Def, path: &ast::Path) -> Expr {
        let name = path.last();
        let theirs = |local: &&Local| matches!(local.referent, Referent::Member(owner, ..) if owner == motivation);
        let found = self.locals.named(&name.text).find(theirs).cloned();
        if let Some(found) = found {
            self.note(name.span, found.referent, Some(&found.ty));
            self.effect(Effect::Live, &found.name, path.span());
            return Expr::read(found.ty, found.var);
        }
        let known: Vec<String> = self.locals.iter().filter(theirs).map(|local| local.name.clone()).collect();
        let motivation = motivation.name(self.db);
        if known.is_empty() {
            self.error("E0106", path.span(), format!("the motives of `{motivation}` cannot be used here"))
                .help(format!("Only a role that says `motivation {motivation}` has them."));
        } else {
            self.error("E0106", name.span, format!("`{motivation}` has no motive called `{}`", name.text))
                .help(format!("It has {}.", listed(&known, "and")));
        }
        Expr::invalid()
    }

    fn call(&mut self, call: &ast::Call, want: Option<&Type>) -> Expr {
        if let Some(place) = self.called_place(call) {
            return self.recall(place, call.span);
        }
        if let Some(builtin) =
            self.builtin_at(&call.callee, Want::Function, &[BuiltinKind::Function, BuiltinKind::Test])
        {
            return self.builtin_call(builtin, call, want);
        }
        let Some((def, kind)) = self.resolve(&call.callee, Want::Function) else {
            self.skim_args(call);
            return Expr::invalid();
        };
        if kind == ItemKind::Cue {
            return self.cue_value(def, call);
        }
        let Args { lets, values } = self.arguments(def, call);
        if kind == ItemKind::Lines {
            self.calls(def, def.name(self.db), call.callee.span());
            return bind_all(lets, Expr::new(Type::Text, ExprKind::Call(def, values)));
        }
        let kind = if kind == ItemKind::Fn {
            self.calls(def, def.name(self.db), call.callee.span());
            ExprKind::Call(def, values)
        } else {
            self.effect(Effect::Live, def.name(self.db), call.span);
            self.calls_extern(def, call.callee.span());
            ExprKind::Ask(ExternRef::Declared(def), values)
        };
        bind_all(lets, Expr::new(signature(self.db, def).result(), kind))
    }
}
