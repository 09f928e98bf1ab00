//! Finds what a name stands for, or says why nothing does.

use super::*;
use crate::names::builtins::BUILTINS;
use crate::names::{Named, dotted};

/// What other languages call our types.
const TYPE_HABITS: &[(&str, &str)] = &[
    ("string", "Text"),
    ("str", "Text"),
    ("integer", "Int"),
    ("number", "Float"),
    ("double", "Float"),
    ("boolean", "Bool"),
];

/// What other languages call our values.
const VALUE_HABITS: &[(&str, &str)] = &[
    ("true", "true"),
    ("yes", "true"),
    ("false", "false"),
    ("no", "false"),
    ("none", "none"),
    ("null", "none"),
    ("nil", "none"),
    ("this", "self"),
    ("me", "self"),
    ("object_self", "self"),
];

const ONLY_ITS_OWN: &str = "A task or behaviour does not see a role's names. Pass it in as a parameter";

/// What people call the commonest things to do.
const ROUTINE_HABITS: &[(&str, &str)] = &[
    ("walk", "move_to"),
    ("walk_to", "move_to"),
    ("move", "move_to"),
    ("speak", "say"),
    ("talk", "say"),
    ("print", "say"),
    ("pause", "wait"),
    ("delay", "wait"),
];

impl<'db> Checker<'db> {
    /// Looks without reporting or recording anything.
    pub(super) fn peek(&self, path: &[ast::Name], want: Want) -> Option<Named> {
        match self.names.lookup(self.db, self.imports, path, want) {
            Lookup::Found(found) | Lookup::Ambiguous(found, _) => Some(found),
            Lookup::Missing => None,
        }
    }

    /// The same in every library, whether or not the file uses it.
    pub(super) fn peek_anywhere(&self, name: &str, want: Want) -> Option<Named> {
        self.names.libraries.iter().find_map(|library| library.find(self.db, self.imports, name, want))
    }

    /// The built-in of this name, unless a declaration of the wanted sort hides it.
    pub(super) fn builtin_at(
        &mut self,
        path: &ast::Path,
        want: Want,
        kinds: &[BuiltinKind],
    ) -> Option<&'static Builtin> {
        let builtin = Builtin::named(&path.single()?.text).filter(|builtin| kinds.contains(&builtin.kind))?;
        // A library's function gives way to a test's questions, but for the one that is newer than libraries.
        let reserved = builtin.kind == BuiltinKind::Test && builtin.name != "called" && self.in_test();
        if self.peek(&path.names, want).is_some_and(|(def, _)| !reserved || def.library(self.db).is_empty()) {
            return None;
        }
        self.note(path.span(), Referent::Builtin(builtin.name), None);
        Some(builtin)
    }

    /// `None` means that a mistake has been reported.
    pub(super) fn resolve(&mut self, path: &ast::Path, want: Want) -> Option<Named> {
        self.resolve_names(&path.names, want, None)
    }

    pub(super) fn resolve_names(&mut self, path: &[ast::Name], want: Want, expected: Option<&Type>) -> Option<Named> {
        if path.iter().any(|name| name.text.is_empty()) {
            return None;
        }
        let span = path[0].span.to(path[path.len() - 1].span);
        match self.names.lookup(self.db, self.imports, path, want) {
            Lookup::Found((_, ItemKind::Error)) => {}
            Lookup::Found((def, kind)) => {
                self.note_item(path, def);
                return Some((def, kind));
            }
            Lookup::Ambiguous((first, _), (second, _)) => {
                let first = first.library(self.db);
                let second = second.library(self.db);
                let name = dotted(path);
                self.error("E0104", span, format!("both `{first}` and `{second}` have a `{name}`"))
                    .help(format!("Write the full name: `{first}.{name}` or `{second}.{name}`."))
                    .replace(format!("{first}.{name}"));
            }
            Lookup::Missing => {
                self.notes.expected.extend(expected.map(|ty| (span, ty.clone())));
                self.unknown(path, span, want, expected);
            }
        }
        None
    }

    pub(super) fn note_item(&mut self, path: &[ast::Name], def: Def) {
        let words = def.name(self.db).split('.').count().min(path.len());
        let (library, name) = path.split_at(path.len() - words);
        if let (Some(first), Some(last)) = (library.first(), library.last()) {
            self.note(first.span.to(last.span), Referent::Library(dotted(library)), None);
        }
        if let [owner, _] = name
            && let Some((owner_def, _)) = self.peek(&path[..path.len() - 1], Want::Type)
        {
            self.note(owner.span, Referent::Item(owner_def), None);
        }
        self.note(name[words - 1].span, Referent::Item(def), None);
    }

    /// Whether the name may be declared by something that is already reported as broken.
    fn is_excused(&self, name: &str, want: Want) -> bool {
        let mentions = |span: &Span| {
            let text = self.text.get(span.range()).unwrap_or_default();
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
        };
        self.imports.broken || (want == Want::Value && (self.incomplete || self.broken.iter().any(mentions)))
    }

    fn unknown(&mut self, path: &[ast::Name], span: Span, want: Want, expected: Option<&Type>) {
        let name = dotted(path);
        if let ([owner @ .., last], Want::Routine) = (path, want)
            && self.is_local(&ast::Path { names: owner.to_vec() })
        {
            let owner = dotted(owner);
            self.error("E0106", span, "an object is not told what to do with a dot").help(format!(
                "Pass it in brackets: `{}({owner})`. To change a table, add `=` and a value.",
                last.text
            ));
            return;
        }
        if self.is_excused(&name, want)
            || self.misused(path, span, want, expected)
            || self.unused_library(&name, span, want)
            || self.kept_private(path, span, want)
        {
            return;
        }
        if let Some((library, words)) = self.names.prefix(path) {
            let name = dotted(&path[words..]);
            let (db, imports) = (self.db, self.imports);
            let span = path[words].span.to(span);
            let problem =
                self.error("E0100", span, format!("`{}` has no {} called `{name}`", library.name, want.noun()));
            library.nearest(db, imports, &name, want).map(|near| problem.did_you_mean(near));
            return;
        }
        let message = match want {
            Want::Value | Want::Function | Want::Owner | Want::Routine => format!("nothing is called `{name}` here"),
            _ => format!("there is no {} called `{name}`", want.noun()),
        };
        let mut problem = Problem::new("E0100", span, message);
        self.advise(&mut problem, &name, want, expected);
        self.report(problem);
    }

    pub(super) fn unused_library(&mut self, name: &str, span: Span, want: Want) -> bool {
        let Some(library) =
            self.names.libraries[1..].iter().find(|library| library.find(self.db, self.imports, name, want).is_some())
        else {
            return false;
        };
        let library = &library.name;
        self.error("E0101", span, format!("`{name}` is in `{library}`, which this file does not use"))
            .help(format!("Add `use {library}` at the top of the file."))
            .missing_use = Some(library.clone());
        true
    }

    /// Reports a name that a library in sight has, and keeps to itself.
    pub(super) fn kept_private(&mut self, path: &[ast::Name], span: Span, want: Want) -> bool {
        let (libraries, name): (Vec<_>, _) = match self.names.prefix(path) {
            Some((library, words)) => (vec![library], dotted(&path[words..])),
            None => (self.names.visible(self.imports).collect(), dotted(path)),
        };
        let mut found = libraries.iter().flat_map(|library| library.declared(self.db, &name));
        let Some(&(def, kind)) = found.find(|(_, kind)| want.accepts(*kind)) else { return false };
        let library = def.library(self.db);
        self.error("E0109", span, format!("`{name}` is private to `{library}`"))
            .help(format!("Only that library can use it. Declare your own: `{} {name} …`.", kind.keyword()));
        true
    }

    /// Reports a name that exists, but as another sort of thing.
    fn misused(&mut self, path: &[ast::Name], span: Span, want: Want, expected: Option<&Type>) -> bool {
        use ast::ExternKind as X;
        let name = dotted(path);
        let kind = self.peek(path, Want::Anything).map(|(_, kind)| kind);
        let builtin = Builtin::named(&name).map(|builtin| builtin.kind);
        if kind == Some(ItemKind::ObjectVar) && matches!(want, Want::Value | Want::Function) {
            self.lacks_object(&name, span, want);
            return true;
        }
        if kind.is_some_and(is_variable) && want == Want::Function && self.find_local(&name).is_none() {
            self.error("E0107", span, format!("`{name}` is not a table, so it takes no brackets"))
                .help(format!("Remove them. A table is declared with its key: `{name}(of: Creature) = …`."));
            return true;
        }
        if want == Want::Value && !self.in_value_of_its_own(&name, expected) {
            return false;
        }
        let found = match (self.find_local(&name), kind, builtin) {
            (Some(_), ..) | (_, None, Some(BuiltinKind::Value)) => "value",
            (_, Some(kind), _) => noun(kind),
            (_, _, Some(BuiltinKind::Function | BuiltinKind::Test)) => "function",
            (_, _, Some(BuiltinKind::Action)) => "action",
            (_, _, Some(BuiltinKind::Command)) => "statement",
            (_, _, Some(BuiltinKind::Cue)) => "cue",
            _ if types::built_in(&name).is_some() => "type",
            _ => return false,
        };
        let wanted = if want == Want::Function && found != "value" { "value" } else { want.noun() };
        let brackets = self.brackets_for(path);
        let problem = self.error("E0105", span, format!("`{name}` is {}, but {} is needed here", a(found), a(wanted)));
        let happening = matches!(kind, Some(ItemKind::Signal | ItemKind::Extern(X::Event))) || found == "cue";
        match (want, found) {
            (Want::Value, "function" | "question") if brackets == "(…)" => {
                problem.help(format!("Call it, with its values in brackets: `{name}(…)`."))
            }
            (Want::Value, "function" | "question") => {
                problem.help(format!("Call it with brackets: `{name}{brackets}`.")).replace(format!("{name}{brackets}"))
            }
            (Want::Value, "topic" | "enum" | "motivation") => {
                problem.help(format!("Name one of its parts: `{name}.…`."))
            }
            (Want::Value, "type") => {
                problem.help(format!("To find one, write `nearest({name})`, or name it by its tag."))
            }
            (Want::Function | Want::Routine, "value") => problem.help("It takes no brackets."),
            (Want::Routine, "story flag" | "agent variable" | "object variable") => {
                problem.help("Nothing is done with it. To change it, add `=` and a value.")
            }
            (_, "statement") => problem.help("Write it on a line of its own, in a task."),
            (Want::Routine, "signal") => problem.help(format!("To send it, write `raise {name}`.")),
            (Want::Value | Want::Function, _) if happening => {
                problem.help(format!("It stands alone after `on`. To narrow it, write `on {name} when …`."))
            }
            (Want::Value | Want::Function, "task" | "behaviour" | "action" | "command") => {
                problem.help("It gives no value. Write it on a line of its own, in a task.")
            }
            (Want::Routine, "group of lines") => {
                problem.help(format!("To have a line spoken, write `say({name}(…))`."))
            }
            (Want::Routine, "function" | "question") => {
                problem.help("It only gives a value. Use that in an `if`, or keep it with `let`.")
            }
            (Want::Routine, _) if kind.is_some_and(is_role) => {
                problem.help(format!("To change role, write `on … become {name}(…)` in a performance."))
            }
            (Want::Role, "task" | "behaviour" | "action") => {
                problem.help(format!("Put it in a role: `role Name() {{ proactive {name}(…) }}`."))
            }
            (Want::Question, "function") => problem.help("Only an `extern fn` can be given an answer."),
            _ => problem,
        };
        true
    }

    /// What a function that was only named is most likely to be called with.
    fn brackets_for(&self, path: &[ast::Name]) -> &'static str {
        let builtin = Builtin::named(&dotted(path)).map(|it| it.params.iter().filter(|it| !it.contains('=')).count());
        let Some((def, _)) = self.peek(path, Want::Function) else {
            return if builtin == Some(0) { "()" } else { "(…)" };
        };
        let required: Vec<_> = signature(self.db, def).params.iter().filter(|param| !param.has_default).collect();
        match required[..] {
            [] => "()",
            [only] if matches!(only.ty, Type::Object(_)) && self.find_local(Search::CANDIDATE).is_some() => "(it)",
            _ => "(…)",
        }
    }

    fn lacks_object(&mut self, name: &str, span: Span, want: Want) {
        let owner = match self.find_local(Search::CANDIDATE) {
            Some(_) => Search::CANDIDATE,
            None if self.is_nowhere() => "@tag",
            None => "self",
        };
        let problem =
            self.error("E0108", span, format!("every object has its own `{name}`, and this does not say whose"));
        problem.help(format!("Put the object and a dot in front, as in `{owner}.{name}`."));
        if owner != "@tag" && want == Want::Value {
            problem.replace(format!("{owner}.{name}"));
        }
    }

    /// Whether a bare word, if anything has that name, was more likely meant as that than as a tag or an enum's value.
    fn in_value_of_its_own(&self, name: &str, expected: Option<&Type>) -> bool {
        let is_call = |kind| matches!(kind, ItemKind::Fn | ItemKind::Extern(ast::ExternKind::Fn));
        match expected.map(Type::core) {
            Some(Type::Object(_)) => {
                let mut found = self
                    .names
                    .visible(self.imports)
                    .filter_map(|library| library.find(self.db, self.imports, name, Want::Anything));
                types::built_in(name).is_some() || found.any(|(_, kind)| is_call(kind))
            }
            Some(ty @ (Type::Enum(_) | Type::Opaque(_))) => !self.values_of(ty).iter().any(|value| value == name),
            _ => true,
        }
    }

    /// The words that may follow the type's name and a dot.
    pub(super) fn values_of(&self, ty: &Type) -> Vec<String> {
        match *ty {
            Type::Enum(def) => match export(self.db, def) {
                Fragment::Enum(item, _) => item.variants.clone(),
                _ => Vec::new(),
            },
            Type::Opaque(def) | Type::Object(Kind::Declared(def)) => {
                let prefix = format!("{}.", def.name(self.db));
                let home = self.names.library(def.library(self.db)).map(|index| &self.names.libraries[index]);
                let names =
                    self.names.visible(self.imports).chain(home).flat_map(|library| library.dotted_names(self.db));
                let mut values: Vec<String> =
                    names.filter_map(|name| Some(name.strip_prefix(&prefix)?.to_owned())).collect();
                values.sort();
                values.dedup();
                values
            }
            _ => Vec::new(),
        }
    }

    fn advise(&self, problem: &mut Problem, name: &str, want: Want, expected: Option<&Type>) {
        let habits = match want {
            Want::Type => TYPE_HABITS,
            Want::Value => VALUE_HABITS,
            _ => &[],
        };
        if let Some((_, ours)) = habits.iter().find(|(theirs, _)| theirs.eq_ignore_ascii_case(name)) {
            problem.did_you_mean(ours);
        } else if want == Want::Value && self.advise_on_value(problem, name, expected) {
        } else if let Some(near) = self.nearest_in_sight(name, want) {
            problem.did_you_mean(near);
        } else if let Some((_, ours)) = ROUTINE_HABITS.iter().find(|habit| want == Want::Routine && habit.0 == name) {
            problem.did_you_mean(ours);
            let is_in_sight = self.names.visible(self.imports).any(|library| library.name == "std.world");
            problem.fix_uses = (!is_in_sight && *ours != "wait").then(|| "std.world".to_owned());
        } else if let Some((library, near)) = self.names.libraries[1..]
            .iter()
            .find_map(|library| Some((&library.name, library.nearest(self.db, self.imports, name, want)?)))
        {
            problem.did_you_mean(near).help(format!("Did you mean `{near}`? It needs `use {library}`."));
            problem.fix_uses = Some(library.clone());
        } else {
            match (want, expected.map(Type::core)) {
                (Want::Value, Some(Type::Text)) => {
                    problem.help(format!("Text goes in quotes: `\"{name}\"`.")).replace(format!("\"{name}\""))
                }
                (Want::Value, Some(Type::Location)) => {
                    problem.help(format!("If it is an object's tag, write `@{name}`.")).replace(format!("@{name}"))
                }
                (Want::Value, Some(ty @ (Type::Enum(_) | Type::Opaque(_)))) if !self.values_of(ty).is_empty() => {
                    let values = self.values_of(ty);
                    let ty = self.type_name(ty);
                    problem.help(format!("Write `{ty}.` and one of {}.", listed(values, "or")))
                }
                (Want::Value, None) if self.purity == Purity::Pure(cue::WATCHED) => problem.help(format!(
                    "A cue is an event, a condition such as `is_night()`, or a signal, declared by `signal {name}`."
                )),
                (Want::Type, _) if self.text.starts_with("scene") => problem.help(format!(
                    "The kinds are {}. A player is `Creature(0, 0, player: true)`.",
                    listed(&BUILT_IN_KINDS[1..], "and")
                )),
                (Want::Type, _) if name.eq_ignore_ascii_case("player") => problem
                    .help("A player is a `Creature`. To find one, write `nearest(Creature, where: is_player(it))`."),
                (Want::Value, _) if self.is_routine() => {
                    problem.help(format!("{ONLY_ITS_OWN}, or declare an `agent var`."))
                }
                (Want::Value, _) => problem.help("Declare it as a parameter, or with `let`, `var` or `const`."),
                (Want::Topic, _) => problem.help(format!("Declare it: `topic {name}`.")),
                (Want::Raisable, _) => problem.help(format!("Declare it: `signal {name}`.")),
                (Want::Routine, _) => problem.help(format!("Declare it: `task {name}() {{ … }}`.")),
                (Want::Role, _) => problem.help(format!("Declare it: `role {name}() {{ … }}`.")),
                _ => problem,
            };
        }
    }

    fn advise_on_value(&self, problem: &mut Problem, name: &str, expected: Option<&Type>) -> bool {
        let near_local = self.nearest_local(name);
        let is_object_wanted = matches!(expected.map(Type::core), Some(Type::Object(_) | Type::Location));
        let values = expected.map(|ty| self.values_of(ty.core())).unwrap_or_default();
        let value = values.iter().map(String::as_str).find(|value| *value == name);
        if let (Some(value), Some(ty)) = (value.or_else(|| nearest(name, values.iter().map(String::as_str))), expected)
        {
            problem.did_you_mean(&format!("{}.{value}", self.type_name(ty.core())));
        } else if name == Search::CANDIDATE {
            problem.help(match self.unnamed_cue {
                Some(_) => {
                    "`it` exists only after `where:` or `by:`. To name what the cue finds, add `as who` after it."
                }
                None => "`it` is the candidate of a search, and exists only after `where:` or `by:`.",
            });
        } else if let Some(motivation) = self.motivation_with(name) {
            let motivation = motivation.name(self.db);
            problem.help(if is_role(signature(self.db, self.def).kind) {
                format!("It is a motive of `{motivation}`. Add `motivation {motivation}` to this role.")
            } else {
                "It is a motive, and only roles have those. Pass it in as a parameter, or use an `agent var`."
                    .to_owned()
            });
        } else if let Some(near) = near_local {
            problem.did_you_mean(near);
        } else if name.eq_ignore_ascii_case("player") && is_object_wanted && self.unnamed_cue.is_none() {
            problem.help(if self.is_nowhere() {
                "Name the player by the tag that the scene gives it, as in `@hero`."
            } else {
                "There may be many players, or none. To find one, write `if let player = nearest(Creature, where: is_player(it))`."
            });
        } else if matches!(expected.map(Type::core), Some(Type::Object(_))) {
            match (self.nearest_in_sight(name, Want::Value), self.unnamed_cue) {
                (Some(near), _) => problem.did_you_mean(near),
                _ if self.find_local(Search::CANDIDATE).is_some() => problem
                    .help("Inside a search, the one that is being looked at is called `it`.")
                    .replace(Search::CANDIDATE),
                (_, Some(cue)) => problem
                    .help(format!("To name what the cue carries, add `as {name}` after it. A tag is `@{name}`."))
                    .fix(format!("Add `as {name}`"), Span::at(cue.end), format!(" as {name}")),
                _ if self.is_routine() => {
                    problem.help(format!("{ONLY_ITS_OWN}, or write `@{name}` for a tag.")).replace(format!("@{name}"))
                }
                _ => problem.help(format!("If it is an object's tag, write `@{name}`.")).replace(format!("@{name}")),
            };
        } else {
            return false;
        }
        true
    }

    /// Looking at every local for every mistake would take time that grows with the square of a declaration's length.
    fn nearest_local(&self, name: &str) -> Option<&str> {
        const FULLY_ADVISED: usize = 20;
        const INNERMOST: usize = 16;
        let count = if self.notes.problems.len() < FULLY_ADVISED { self.locals.len() } else { INNERMOST };
        nearest(name, self.locals.iter().rev().take(count).map(|local| local.name.as_str()))
    }

    fn is_routine(&self) -> bool {
        matches!(signature(self.db, self.def).kind, ItemKind::Task | ItemKind::Behaviour)
    }

    /// Reads syntax, since a motivation's own check may be waiting for this one.
    fn motivation_with(&self, motive: &str) -> Option<Def> {
        overview(self.db).motivations.iter().copied().find(|def| {
            let body = def.decl(self.db).map(|decl| decl.body(self.db));
            matches!(body, Some(ast::Body::Fields(fields)) if fields.iter().any(|field| field.name.text == motive))
        })
    }

    pub(super) fn nearest_in_sight(&self, name: &str, want: Want) -> Option<&'db str> {
        let in_test = self.in_test();
        // A misspelt cue is found out as an unknown value or function.
        let also = if self.purity == Purity::Pure(cue::WATCHED) { Want::Cue } else { want };
        let builtins = BUILTINS.iter().filter(|builtin| match builtin.kind {
            BuiltinKind::Value => want == Want::Value,
            BuiltinKind::Function => want == Want::Function,
            BuiltinKind::Action | BuiltinKind::Command => want == Want::Routine,
            BuiltinKind::Cue => also == Want::Cue,
            BuiltinKind::Test => want == Want::Function && in_test,
        });
        let mut names: Vec<&str> = builtins.map(|builtin| builtin.name).collect();
        for library in self.names.visible(self.imports) {
            names.extend(library.nearest(self.db, self.imports, name, want));
            if also != want {
                names.extend(library.nearest(self.db, self.imports, name, also));
            }
        }
        match want {
            Want::Type => names.extend(types::SIMPLE_TYPES.iter().chain(&BUILT_IN_KINDS)),
            Want::Value => names.extend(["true", "false", "none"]),
            Want::Role if signature(self.db, self.def).kind == ItemKind::Performance => names.push("previous"),
            _ => {}
        }
        nearest(name, names)
    }
}
