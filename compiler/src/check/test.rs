//! Tests, and the statements and questions that only they have. [`bhv_ir::Test`] says what they become.

use super::args::Slot;
use super::builtin::Given;
use super::stmt::spread;
use super::*;

/// The parts of an `expect`'s condition whose values its failure shows.
pub(super) struct Shown {
    /// How many locals are in scope outside the condition. A part that sees more cannot be worked out alone.
    locals: usize,
    values: Vec<(Span, Expr)>,
    /// The objects whose last deeds are worth telling.
    concerned: Vec<Expr>,
}

impl Shown {
    const MOST: usize = 8;

    pub fn consider(&mut self, written: &ast::Expr, value: &Expr, locals: usize) {
        let is_named = matches!(written.kind, ast::ExprKind::Name(_) | ast::ExprKind::Tag(_));
        if locals != self.locals {
            return;
        }
        if is_named
            && matches!(value.ty, Type::Object(_))
            && self.concerned.iter().all(|known| known.kind != value.kind)
        {
            self.concerned.push(Expr::new(OBJECT, value.kind.clone()));
        }
        let is_fixed =
            matches!(value.kind, ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Text(_) | ExprKind::Tag(_));
        let is_worth = is_named
            || matches!(
                written.kind,
                ast::ExprKind::Call(_)
                    | ast::ExprKind::Member { .. }
                    | ast::ExprKind::Index { .. }
                    | ast::ExprKind::Text(_)
            );
        if is_worth
            && !is_fixed
            && !matches!(value.ty.core(), Type::Opaque(_) | Type::Moment | Type::Nothing | Type::Invalid)
            && self.values.len() < Shown::MOST
            && self.values.iter().all(|(_, known)| known != value)
        {
            self.values.push((written.span, value.clone()));
        }
    }
}

fn duration(milliseconds: i32) -> Expr {
    Expr::new(Type::Duration, ExprKind::Int(milliseconds))
}

fn line(site: Site) -> Expr {
    Expr::new(Type::Int, ExprKind::Line(site))
}

fn next_step() -> Stmt {
    Stmt::Act(ExternRef::Harness(Harness::Pass), vec![duration(0)])
}

impl Checker<'_> {
    pub(super) fn test(&mut self, header: &ast::Header, test: &ast::Test) -> Fragment {
        let scene = self.resolve(&test.scene, Want::Scene).map(|(def, _)| def);
        if scene.is_some_and(|scene| scene.library(self.db) != self.def.library(self.db)) {
            self.error("E0602", test.scene.span(), format!("`{}` is a library's scene", test.scene))
                .help("A test runs in a scene of its own project.");
        }
        self.company = Company::Alone("a test");
        self.me = Kind::Any;
        self.notes.facts.declared_self = Some(Kind::Any);
        self.notes.facts.scene = scene;
        self.setting = Setting::Test;
        let (before, stmts) = match &test.block.stmts[..] {
            [ast::Stmt { span, kind: ast::StmtKind::Before(block) }, rest @ ..] => {
                (Some(self.before(*span, block)), rest)
            }
            all => (None, all),
        };
        let mut body = vec![next_step()];
        body.extend(self.statements_until(stmts, test.block.span.end));
        let name = header.name.to_string();
        let site = self.site(header.name.span());
        let body = Routine { name, doc: doc(&header.doc), site, is_task: true, params: Vec::new(), body };
        scene.map_or(Fragment::None, |scene| Fragment::Test { body, scene, before })
    }

    /// Reports a built-in that means nothing where a test runs by itself.
    pub(super) fn needs_agent(&mut self, name: &str, span: Span) {
        if self.is_nowhere() {
            self.error("E0407", span, format!("there is no `{name}` in a test, except inside `direct`"))
                .help("Name the object by its tag.");
        }
    }

    pub(super) fn test_stmt(&mut self, stmt: &ast::Stmt, out: &mut Vec<Stmt>) {
        if !self.in_test() {
            let (word, help) = match stmt.kind {
                ast::StmtKind::Expect { .. } => ("expect", "To act on a condition, use `if`."),
                ast::StmtKind::Direct { .. } => {
                    ("direct", "To make another agent act, `raise` a signal that it answers.")
                }
                _ => ("assume", "In the game, the host gives the answer."),
            };
            let span = Span::new(stmt.span.start, stmt.span.start + word.len() as u32);
            self.error("E0407", span, format!("`{word}` can be used only in a test")).help(help);
            return;
        }
        match &stmt.kind {
            ast::StmtKind::Expect { .. } | ast::StmtKind::Direct { .. } if self.setting == Setting::Before => {
                self.error("E0407", stmt.span, "nobody has spawned yet, so there is nothing to expect or direct")
                    .help("Move this after the `before`, in a test.");
            }
            ast::StmtKind::Expect { condition, timing } => self.expect(stmt.span, condition, timing, out),
            ast::StmtKind::Direct { who, body } => self.direct(stmt.span, who, body, out),
            ast::StmtKind::Assume { call, value } => self.assume(call, value, out),
            _ => {}
        }
    }

    fn expect(&mut self, span: Span, written: &ast::Expr, timing: &ast::Timing, out: &mut Vec<Stmt>) {
        self.shown = Some(Shown { locals: self.locals.len(), values: Vec::new(), concerned: Vec::new() });
        let condition = match timing {
            ast::Timing::Within(_) | ast::Timing::Throughout(_) => {
                self.pure("an `expect` that waits", |checker| checker.check(written, &Type::Bool))
            }
            _ => self.check(written, &Type::Bool),
        };
        let Some(mut shown) = self.shown.take() else { return };
        shown.values.retain(|(span, _)| *span != written.span);
        let mut message = vec![text(format!("expected {}", self.written(Span::new(written.span.start, span.end))))];
        let mut joint = ", but ";
        if let ast::Timing::Within(time) | ast::Timing::Throughout(time) = timing {
            let elapsed = Expr::new(Type::Duration, ExprKind::Ask(ExternRef::Harness(Harness::Elapsed), Vec::new()));
            let time = self.check(time, &Type::Duration);
            let time = self.keep(time, "time", out);
            let began = self.keep(elapsed.clone(), "began", out);
            let passed = Expr::op(Type::Duration, Op::Sub, [elapsed, began]);
            let within = matches!(timing, ast::Timing::Within(_));
            // A test looks before the agents act, so it sees what they do at the last moment only one step later.
            let has_time = Expr::op(Type::Bool, if within { Op::Le } else { Op::Lt }, [passed.clone(), time]);
            let undecided = if within { not(condition.clone()) } else { condition.clone() };
            out.push(Stmt::While {
                condition: Expr::op(Type::Bool, Op::And, [has_time, undecided]),
                body: vec![next_step()],
            });
            if within {
                joint = ", but at the end ";
            } else {
                message.extend([text(", but after "), passed]);
                joint = " ";
            }
        }
        if shown.values.is_empty() {
            message.push(text(format!("{joint}it was false")));
        }
        for (span, value) in shown.values {
            message.extend([text(format!("{joint}{} was ", self.written(span))), value]);
            joint = " and ";
        }
        let message = Expr::new(Type::Text, ExprKind::Format(message));
        let concerned = Expr::new(OBJECT.list(), ExprKind::List(shown.concerned));
        let fail = Stmt::Command(ExternRef::Harness(Harness::Fail), vec![line(self.site(span)), message, concerned]);
        out.push(Stmt::If { condition: not(condition), then: vec![fail, Stmt::Stop], otherwise: Vec::new() });
    }

    fn direct(&mut self, span: Span, written: &ast::Expr, body: &ast::Block, out: &mut Vec<Stmt>) {
        if self.setting == Setting::Direct {
            self.error("E0407", written.span, "one `direct` cannot be inside another")
                .help("Put this one after the first.");
        }
        let who = self.check(written, &OBJECT);
        let who = self.keep(who, "actor", out);
        let me = self.keep(self.me(), "test", out);
        out.push(Stmt::Command(ExternRef::Harness(Harness::Direct), vec![who.clone(), line(self.site(span))]));
        out.push(Stmt::ActAs(who.clone()));
        out.extend(self.block_in(Setting::Direct, body));
        out.push(Stmt::ActAs(me));
        out.push(Stmt::Command(ExternRef::Harness(Harness::Release), vec![who]));
    }

    pub(super) fn raise_event(
        &mut self,
        def: Def,
        call: &ast::Call,
        audience: Option<&ast::Expr>,
        out: &mut Vec<Stmt>,
    ) {
        let name = def.name(self.db);
        let signature = signature(self.db, def);
        if !self.in_test() {
            self.error(
                "E0407",
                call.callee.span(),
                format!("`{name}` is an event of the game, so only a test can raise it"),
            )
            .help("To tell other agents something, declare a `signal` and raise that.");
            return self.skim_args(call);
        }
        if let Some(audience) = audience {
            self.error("E0407", audience.span, "an event is heard by all who listen for it")
                .help("Only a signal takes `to` or `within`.");
        }
        let names: Vec<String> = signature.types.iter().map(|ty| self.type_name(ty).to_lowercase()).collect();
        let mut slots = self.slots(def, signature);
        slots.extend(names.iter().zip(&signature.types).map(|(name, ty)| Slot {
            name,
            required: true,
            ty: Some(ty),
            referent: None,
        }));
        let mut given = Vec::new();
        let mut carried = vec![Expr::invalid(); names.len()];
        for (index, written) in self.match_args(call, &slots) {
            let value = self.check(written, slots[index].ty.unwrap_or(&Type::Invalid));
            match index.checked_sub(signature.params.len()) {
                Some(index) => carried[index] = value,
                None => given.push((index, value)),
            }
        }
        let args = self.complete(def, given, call.span);
        let mut values = spread(args, out);
        values.extend(carried);
        out.push(Stmt::Command(ExternRef::Harness(Harness::Raise(def)), values));
    }

    pub(super) fn test_question(&mut self, name: &str, given: &Given, call: &ast::Call) -> Expr {
        if !self.in_test() {
            self.error("E0407", call.callee.span(), format!("`{name}` can be asked only in a test"))
                .help("Agents cannot look into each other. Use a signal or a story flag.");
            return Expr::invalid();
        }
        let (which, ty) = match name {
            "doing" => (Harness::Doing, Type::Bool),
            "in_role" => (Harness::InRole, Type::Bool),
            "said" => (Harness::Said, Type::Bool),
            "motive" => (Harness::Motive, Type::Float),
            "called" => (Harness::Called, Type::Int),
            _ => (Harness::Finished, Type::Int),
        };
        let mut values = vec![Expr::invalid(), Expr::invalid()];
        for &(index, written) in given {
            values[index] = match (index, which, &written.kind) {
                (0, ..) => self.check(written, &OBJECT),
                (_, Harness::Said, _) => self.check(written, &Type::Text),
                (_, Harness::InRole, ast::ExprKind::Name(path)) => self
                    .resolve_anywhere(path, Want::Role)
                    .map_or_else(Expr::invalid, |role| text(self.names.unique(self.db, role))),
                (_, Harness::Motive, ast::ExprKind::Name(path)) => self.motive_named(path.last()),
                (_, Harness::Called, ast::ExprKind::Name(path)) => self.extern_named(path),
                (_, _, ast::ExprKind::Name(path)) => self.behaviour_named(path),
                (_, _, ast::ExprKind::Error) => Expr::invalid(),
                (_, _, other) => {
                    let problem = self.error(
                        "E0105",
                        written.span,
                        format!("`{name}` takes a bare name here, with no quotes or brackets"),
                    );
                    match other {
                        ast::ExprKind::Call(call) => problem.did_you_mean(&call.callee.to_string()),
                        ast::ExprKind::Text(parts) => match &parts[..] {
                            [ast::TextPart::Literal(word)] => problem.did_you_mean(word),
                            _ => problem,
                        },
                        _ => problem,
                    };
                    Expr::invalid()
                }
            };
        }
        Expr::new(ty, ExprKind::Ask(ExternRef::Harness(which), values))
    }

    /// Agents also run what is in libraries that the test's file does not use.
    pub(super) fn find_anywhere(&self, path: &ast::Path, want: Want) -> Option<(Def, ItemKind)> {
        self.peek(&path.names, want).or_else(|| self.peek_anywhere(&path.to_string(), want))
    }

    pub(super) fn resolve_anywhere(&mut self, path: &ast::Path, want: Want) -> Option<(Def, ItemKind)> {
        let Some(found) = self.find_anywhere(path, want) else { return self.resolve(path, want) };
        self.note_item(&path.names, found.0);
        Some(found)
    }

    fn behaviour_named(&mut self, path: &ast::Path) -> Expr {
        let name = path.last();
        if path.single().is_none() || self.find_anywhere(path, Want::Routine).is_some() {
            self.resolve_anywhere(path, Want::Routine);
        } else if name.text != "wait" && !name.text.is_empty() {
            self.note(name.span, Referent::Label(name.text.clone()), None);
            self.notes.facts.wanted_labels.push((name.text.clone(), name.span));
        }
        text(&name.text)
    }

    fn extern_named(&mut self, path: &ast::Path) -> Expr {
        match self.resolve_anywhere(path, Want::Routine) {
            Some(found @ (_, ItemKind::Extern(_))) => return text(self.names.unique(self.db, found)),
            Some((_, kind)) => {
                let message = format!("`{path}` is {}, and `called` counts commands and actions", a(noun(kind)));
                self.error("E0105", path.span(), message).help("Use `finished` or `doing`.");
            }
            None => {}
        }
        Expr::invalid()
    }

    fn motive_named(&mut self, name: &ast::Name) -> Expr {
        let mut known = Vec::new();
        let mut incomplete = name.text.is_empty();
        for &def in &overview(self.db).motivations {
            let Fragment::Motivation(motives, members) = export(self.db, def) else { return Expr::invalid() };
            if let Some(index) = motives.iter().position(|motive| motive.name == name.text) {
                self.note(
                    name.span,
                    Referent::Member(def, members.spans[index], MemberKind::Motive),
                    Some(&Type::Float),
                );
                return text(&name.text);
            }
            known.extend(motives.iter().map(|motive| motive.name.as_str()));
            incomplete |= members.incomplete;
        }
        if !incomplete {
            let problem = self.error("E0100", name.span, format!("there is no motive called `{}`", name.text));
            nearest(&name.text, known).map(|near| problem.did_you_mean(near));
        }
        Expr::invalid()
    }
}
