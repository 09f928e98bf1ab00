//! Cues: what they are, what they carry, and how `when` narrows them.

use super::inline::Origin;
use super::*;

pub(super) const WATCHED: &str = "a watched cue";

impl Checker<'_> {
    /// Checks a cue, and leaves the names that it binds in scope. `None` follows a mistake.
    pub(super) fn cue(&mut self, written: &ast::Cue) -> Option<Cue> {
        let company = std::mem::replace(&mut self.company, Company::Alone("a cue"));
        let mut cue = self.cue_source(&written.source);
        let mut seen = FxHashMap::default();
        match (written.subject(), &cue) {
            (Some(name), Some(_)) => _ = self.is_new(&mut seen, name, "value"),
            (Some(_), None) => self.incomplete = true,
            (None, _) => {}
        }
        let first = cue.as_ref().map_or(0, Cue::passed_over);
        for (name, index) in written.names.iter().zip(first..) {
            self.is_new(&mut seen, name, "value");
            let carried = cue.as_ref().and_then(|cue| cue.carried.get(index)).cloned();
            let ty = carried.as_ref().map_or(Type::Invalid, |carried| carried.ty.clone());
            let unique = self.declare(name, ty.clone(), MemberKind::Local, name.span.end);
            match (&mut cue, carried) {
                (Some(cue), Some(old)) => {
                    if let Some(filter) = &mut cue.filter {
                        Rename(&old.name, &unique).expr(filter);
                    }
                    cue.carried[index].name = unique;
                }
                (Some(cue), None) if index == cue.carried.len() => {
                    let count = index - first;
                    let carries =
                        if count == 0 { "nothing".to_owned() } else { format!("only {}", counted(count, "value")) };
                    self.error(
                        "E0503",
                        name.span,
                        format!("this cue carries {carries}, so `{}` names nothing", name.text),
                    )
                    .help(if count == 0 { "Remove the `as`." } else { "Remove this name." });
                }
                _ => {}
            }
        }
        let when =
            written.when.as_ref().map(|when| self.pure("a cue's `when`", |checker| checker.check(when, &Type::Bool)));
        self.company = company;
        let mut cue = cue?;
        if written.names.is_empty() && matches!(cue.carried.get(first), Some(Param { ty: Type::Object(_), .. })) {
            self.unnamed_cue = Some(written.source.span);
        }
        if let Some(when) = when {
            self.narrow(&mut cue, when);
        }
        Some(cue)
    }

    fn narrow(&mut self, cue: &mut Cue, when: Expr) {
        let CueSource::Watch { value, .. } = &mut cue.source else {
            cue.filter = Some(match cue.filter.take() {
                Some(earlier) => Expr::op(Type::Bool, Op::And, [earlier, when]),
                None => when,
            });
            return;
        };
        let watched = std::mem::replace(value, Expr::invalid());
        *value = match cue.carried.first() {
            None => Expr::op(Type::Bool, Op::And, [watched, when]),
            Some(carried) => self.shared(watched, "found", |_, found| {
                let holds = bind(carried.name.clone(), unwrap(found.clone()), when);
                let none = Expr::new(found.ty.clone(), ExprKind::Zero);
                choose(Expr::op(Type::Bool, Op::And, [is_some(found.clone()), holds]), found, none)
            }),
        };
    }

    fn carrying(&mut self, source: CueSource, carries: impl IntoIterator<Item = Type>) -> Cue {
        let carried = carries.into_iter().map(|ty| Param { name: self.fresh("carried"), ty }).collect();
        Cue { source, carried, filter: None }
    }

    fn cue_source(&mut self, written: &ast::Expr) -> Option<Cue> {
        let bare;
        let call = match &written.kind {
            ast::ExprKind::Call(call) => call,
            ast::ExprKind::Name(path) if !self.is_local(path) => {
                bare = ast::Call { span: written.span, callee: path.clone(), args: Vec::new() };
                &bare
            }
            ast::ExprKind::Binary { op: op @ (ast::BinaryOp::And | ast::BinaryOp::Or), op_span, left, right }
                if self.is_happening(left) || self.is_happening(right) =>
            {
                let message = format!("`{}` joins conditions, not things that happen", op.symbol());
                self.error("E0503", *op_span, message).help(match op {
                    ast::BinaryOp::Or => "Write an entry for each.",
                    _ => "To narrow what happens, write `on … when …`.",
                });
                return None;
            }
            _ => return self.watched(written),
        };
        if self.is_table(&call.callee)
            && self
                .peek(&call.callee.names, Want::Cue)
                .is_none_or(|(def, _)| def.library(self.db) != self.def.library(self.db))
        {
            return self.watched(written);
        }
        // The project's own `var died` is not hidden by a library's event of that name.
        let as_value = if matches!(written.kind, ast::ExprKind::Call(_)) { Want::Function } else { Want::Value };
        let is_own = |found: Option<(Def, ItemKind)>| {
            found.is_some_and(|(def, _)| def.library(self.db) == self.def.library(self.db))
        };
        let happening = self.peek(&call.callee.names, Want::Cue);
        let value = self.peek(&call.callee.names, as_value);
        if is_own(value) && !is_own(happening) {
            return self.watched(written);
        }
        if let Some(builtin) = self.builtin_at(&call.callee, Want::Cue, &[BuiltinKind::Cue]) {
            return Some(self.builtin_cue(builtin, call));
        }
        let name = call.callee.to_string();
        let elsewhere = value.is_none() && self.peek_anywhere(&name, Want::Cue).is_some();
        if happening.is_none() && !elsewhere {
            return self.watched(written);
        }
        let Some((def, kind)) = self.resolve(&call.callee, Want::Cue) else {
            self.skim_args(call);
            return None;
        };
        self.refers(def, call.callee.span());
        match kind {
            ItemKind::Cue => self.named_cue(def, call),
            ItemKind::Signal => Some(self.signal_cue(def, call)),
            _ => Some(self.event_cue(def, call)),
        }
    }

    /// Whether it names an event, a signal or a built-in cue, and nothing that has a value.
    fn is_happening(&self, written: &ast::Expr) -> bool {
        let (path, as_value) = match &written.kind {
            ast::ExprKind::Call(call) => (&call.callee, Want::Function),
            ast::ExprKind::Name(path) if !self.is_local(path) => (path, Want::Value),
            ast::ExprKind::Binary { op: ast::BinaryOp::And | ast::BinaryOp::Or, left, right, .. } => {
                return self.is_happening(left) || self.is_happening(right);
            }
            _ => return false,
        };
        let is_built_in = Builtin::named(&path.to_string()).is_some_and(|builtin| builtin.kind == BuiltinKind::Cue);
        self.peek(&path.names, as_value).is_none() && (is_built_in || self.peek(&path.names, Want::Cue).is_some())
    }

    fn watched(&mut self, written: &ast::Expr) -> Option<Cue> {
        let value = self.pure(WATCHED, |checker| checker.infer(written));
        let carries = match &value.ty {
            ty if ty.is_invalid() => return None,
            Type::Bool => None,
            Type::Optional(held) => Some((**held).clone()),
            ty => {
                let it = self.quoted(written.span);
                let spelt = self.written(written.span);
                let problem = format!("{it} is {}, which is not something that happens", self.describe(ty));
                let problem = self.error("E0503", written.span, problem);
                match ty {
                    Type::Time => problem.did_you_mean(&format!("at({spelt})")),
                    Type::Duration => problem.help(format!("Write `every({spelt})` or `after({spelt})`.")),
                    _ => problem.help("A cue is an event, a signal, a time, or a condition such as `duty > 50`."),
                };
                return None;
            }
        };
        Some(self.carrying(CueSource::Watch { value, repeats: false }, carries))
    }

    fn builtin_cue(&mut self, builtin: &Builtin, call: &ast::Call) -> Cue {
        let source = match builtin.name {
            "start" | "leave" => {
                self.builtin_args(builtin, call);
                if builtin.name == "start" { CueSource::Start } else { CueSource::Leave }
            }
            "at" => {
                let mut time = self.only_arg(builtin, call, &Type::Time);
                if let ExprKind::Int(minutes) = &mut time.kind {
                    *minutes %= self.hours_per_day.max(1) as i32 * 60;
                }
                CueSource::At(time)
            }
            "every" => CueSource::Every(self.only_arg(builtin, call, &Type::Duration)),
            _ => CueSource::After(self.only_arg(builtin, call, &Type::Duration)),
        };
        self.carrying(source, None)
    }

    fn signal_cue(&mut self, def: Def, call: &ast::Call) -> Cue {
        let name = def.name(self.db);
        let params = &signature(self.db, def).params;
        if !call.args.is_empty() {
            let names: Vec<&str> = call.args.iter().filter_map(|arg| Some(word(&arg.value)?.text.as_str())).collect();
            let problem =
                self.error("E0503", call.span, format!("a cue does not give `{name}` values: it receives them"));
            match names[..] {
                _ if params.is_empty() => problem.did_you_mean(&call.callee.to_string()),
                [only] => problem.did_you_mean(&format!("{} as {only}", call.callee)),
                _ => problem.help(format!("Name what it carries with `as`: `on {name} as {}`.", params[0].name)),
            };
            self.incomplete = true;
        }
        self.carrying(CueSource::Signal(def), params.iter().map(|param| param.ty.clone()))
    }

    fn event_cue(&mut self, def: Def, call: &ast::Call) -> Cue {
        let signature = signature(self.db, def);
        if let ([first, rest @ ..], []) = (&signature.params[..], &call.args[..])
            && matches!(first.ty, Type::Object(_))
            && !first.has_default
            && rest.iter().all(|param| param.has_default)
        {
            let own = format!("{}(self)", call.callee);
            self.error("E0300", call.span, format!("this does not say who or what `{}` happens to", call.callee))
                .help(format!("Write `{own}`, or name another object or a kind in the brackets."))
                .replace(own);
            return self.carrying(CueSource::Invalid, signature.types.iter().cloned());
        }
        let mut given = Vec::new();
        let mut anybody = None;
        for (index, written) in self.match_args(call, &self.slots(def, signature)) {
            let want = &signature.params[index].ty;
            if index == 0
                && let Some(written) = self.anybody_in(written)
            {
                anybody = Some(written);
                given.push((index, zero(want.clone())));
                continue;
            }
            let value = self.pure("an event's brackets", |checker| {
                let is_list = matches!(written.kind, ast::ExprKind::List(_)) && !matches!(want, Type::List(_));
                checker.hinted(written, Some(&if is_list { want.clone().list() } else { want.clone() }))
            });
            // A list stands for any of its items.
            let several = matches!(value.ty, Type::List(_)) && !matches!(want, Type::List(_));
            given
                .push((index, self.convert(value, &if several { want.clone().list() } else { want.clone() }, written)));
        }
        if anybody.is_some() && self.unknown_params(def, &given, 1) != 1 {
            self.error(
                "E0300",
                call.span,
                format!("a default of `{}` needs to know which object it happens to", call.callee),
            )
            .help("Give all its other values in the brackets.");
        }
        let Args { lets, values } = self.pure("an event's brackets", |checker| checker.complete(def, given, call.span));
        let values = values.into_iter().map(|value| with_lets(&lets, value)).collect();
        let cue = self.carrying(CueSource::Event(def, values), signature.types.iter().cloned());
        match anybody {
            Some(written) => self.about_anybody(cue, def, &written),
            None => cue,
        }
    }

    fn named_cue(&mut self, def: Def, call: &ast::Call) -> Option<Cue> {
        let db = self.db;
        let params = &signature(self.db, def).params;
        let Args { mut lets, values } = self.pure("a cue's brackets", |checker| checker.arguments(def, call));
        let Fragment::Cue(template) = export(db, def) else { return None };
        let mut cue = (**template).clone();
        if let CueSource::Anybody(anybody) = &mut cue.source
            && anybody.subject == Subject::Named
        {
            anybody.subject = Subject::Offered;
        }
        let origin = Origin { def, name: def.name(db), span: call.span };
        if !cue.exprs_mut().all(|part| self.absorb(part, &origin)) {
            return None;
        }
        let mut known = Vec::new();
        for (param, value) in params.iter().zip(values) {
            let value = if value.is_simple() { value } else { self.spill(&mut lets, &param.name, value) };
            let name = if param.name == Search::CANDIDATE { format!("{}'2", param.name) } else { param.name.clone() };
            known.push((name, value));
        }
        self.substitute(known).cue(&mut cue);
        cue.exprs_mut().for_each(|part| *part = with_lets(&lets, std::mem::replace(part, Expr::invalid())));
        Some(cue)
    }

    /// A named cue that is watched is a value too.
    pub(super) fn cue_value(&mut self, def: Def, call: &ast::Call) -> Expr {
        self.refers(def, call.callee.span());
        match self.named_cue(def, call).map(|cue| cue.source) {
            Some(CueSource::Watch { value, .. }) => return value,
            Some(_) => {
                let name = def.name(self.db);
                self.error(
                    "E0105",
                    call.callee.span(),
                    format!("`{name}` is something that happens, so it has no value"),
                )
                .help(format!("It stands alone after `on`. To narrow it, write `on {name}(…) when …`."));
            }
            None => {}
        }
        Expr::invalid()
    }
}

/// `body` inside those of the pure `lets` that it needs.
fn with_lets(lets: &[(String, Expr)], body: Expr) -> Expr {
    lets.iter().rev().fold(body, |body, (name, value)| match &body.kind {
        ExprKind::Read(Var::Local(read)) if read == name => value.clone(),
        _ if body.reads_local(name) => bind(name.clone(), value.clone(), body),
        _ => body,
    })
}

/// From one name of a local to another.
struct Rename<'a>(&'a str, &'a str);

impl VisitMut for Rename<'_> {
    fn var(&mut self, var: &mut Var) {
        if matches!(var, Var::Local(name) if name == self.0) {
            *var = Var::Local(self.1.to_owned());
        }
    }
}
