//! A test's look into an agent: `@benny.suspicion`, `@benny.Sentry.rounds`.

use super::place::Place;
use super::*;
use crate::input::db::SourceFile;
use crate::input::def::file_decls;

/// Each becomes a branch inside the one before.
const MOST_CANDIDATES: usize = 64;

/// Something of the wanted name that an agent may have.
struct Candidate {
    /// The agent variable, motivation or role.
    owner: Def,
    var: Var,
    ty: Type,
    referent: Referent,
}

/// The `var`s of each of the file's roles, inherited ones too. It is compared, so most edits to a role stop here.
#[salsa::tracked]
fn role_vars(db: &dyn Db, file: SourceFile) -> Vec<(Def, Local)> {
    let mut found = Vec::new();
    for decl in file_decls(db, file).decls.iter().filter(|decl| is_role(decl.header(db).kind)) {
        let role = decl.def(db);
        let Fragment::Role(_, inheritance) = &check(db, role).fragment else { continue };
        let vars = inheritance.locals.iter().filter(|local| local.kind() == MemberKind::Variable);
        found.extend(vars.map(|local| (role, Local { from: 0, ..local.clone() })));
    }
    found
}

/// Whether one piece of code can read a variable of either type.
fn are_alike(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Object(_), Type::Object(_)) => true,
        (Type::Optional(a), Type::Optional(b)) | (Type::List(a), Type::List(b)) => are_alike(a, b),
        (Type::Table(a), Type::Table(b)) => are_alike(&a.key, &b.key) && are_alike(&a.value, &b.value),
        _ => a == b,
    }
}

impl Checker<'_> {
    /// The variable that `names` begin with, and how many of them that takes.
    pub(super) fn inspect(&mut self, of: Expr, span: Span, names: &[ast::Name]) -> (Place, usize) {
        let qualified = names.get(1).and_then(|name| Some((name, self.owned_by(&names[0], name)?)));
        let (name, taken, candidates) = match qualified {
            Some((name, candidates)) => (name, 2, candidates),
            None => (&names[0], 1, self.candidates(Some(&names[0].text))),
        };
        let Some(candidates) = self.of_one_type(candidates, name, &names[..taken], span) else {
            return (Place::invalid(), taken);
        };
        if self.setting == Setting::Before {
            self.error("E0407", name.span, format!("nobody has spawned yet, so nobody has a `{}`", name.text))
                .help("Move this out of `before`, to the top of the test.");
            return (Place::invalid(), taken);
        }
        let ty = candidates[0].ty.clone();
        self.note(name.span, candidates[0].referent.clone(), Some(&ty));
        for candidate in candidates.iter().filter(|candidate| matches!(candidate.var, Var::Agent(_))) {
            self.refers(candidate.owner, name.span);
        }
        let is_mixed = matches!(ty.core(), Type::Object(_)) && candidates.iter().any(|candidate| candidate.ty != ty);
        let ty = if is_mixed { ty.with_core(Type::Object(Kind::Any)) } else { ty };
        let vars = candidates.into_iter().map(|candidate| candidate.var).collect();
        let inspected = Some((crate::names::dotted(&names[..taken]), self.site(name.span)));
        (Place { vars, ty, of: Some(of), key: None, inspected }, taken)
    }

    /// Those of one name, or all. The project's come first.
    fn candidates(&self, wanted: Option<&str>) -> Vec<Candidate> {
        let db = self.db;
        let is_wanted = |name: &str| wanted.is_none_or(|wanted| wanted == name);
        let mut found = Vec::new();
        for library in &self.names.libraries {
            let named: Vec<_> = match wanted {
                Some(name) => library.declared(db, name).to_vec(),
                None => library.all(db).flat_map(|(_, named)| named).copied().collect(),
            };
            for (def, _) in named.into_iter().filter(|(_, kind)| *kind == ItemKind::AgentVar) {
                let ty = export(db, def).variable().map_or(Type::Invalid, |variable| variable.value.ty.clone());
                found.push(Candidate { owner: def, var: Var::Agent(def), ty, referent: Referent::Item(def) });
            }
        }
        for &motivation in &overview(db).motivations {
            let Fragment::Motivation(motives, members) = export(db, motivation) else { continue };
            for ((_, &span), index) in motives.iter().zip(&members.spans).zip(0..).filter(|it| is_wanted(&it.0.0.name))
            {
                let var = Var::Motive(MotiveRef { motivation, index });
                let referent = Referent::Member(motivation, span, MemberKind::Motive);
                found.push(Candidate { owner: motivation, var, ty: Type::Float, referent });
            }
        }
        for &file in Inputs::get(db).files(db) {
            // A role's own `var` hides one that it inherits, which is listed first.
            for (role, local) in role_vars(db, file).iter().filter(|(_, local)| is_wanted(&local.name)) {
                let Var::Field(index) = local.var else { continue };
                found.pop_if(|last| wanted.is_some() && last.owner == *role);
                let var = Var::FieldOf(*role, index);
                found.push(Candidate { owner: *role, var, ty: local.ty.clone(), referent: local.referent.clone() });
            }
        }
        found.retain(|candidate| self.names.shows(db, self.imports, candidate.owner));
        found.sort_by_key(|candidate| !candidate.owner.library(db).is_empty());
        found
    }

    /// Those of the role or the motivation that `owner` names. `None` if it names neither.
    fn owned_by(&mut self, owner: &ast::Name, name: &ast::Name) -> Option<Vec<Candidate>> {
        let path = ast::Path::from(owner.clone());
        let owners = [Want::Role, Want::Motivation].map(|want| self.find_anywhere(&path, want).map(|(def, _)| def));
        let mut candidates = self.candidates(Some(&name.text));
        candidates.retain(|candidate| owners.contains(&Some(candidate.owner)));
        let meant = candidates.first().map(|candidate| candidate.owner).or(owners[0]).or(owners[1])?;
        self.note(owner.span, Referent::Item(meant), None);
        Some(candidates)
    }

    /// Those with the type of the first. Reports that there are none, or that it is not clear which type is meant.
    fn of_one_type(
        &mut self,
        mut candidates: Vec<Candidate>,
        name: &ast::Name,
        path: &[ast::Name],
        agent: Span,
    ) -> Option<Vec<Candidate>> {
        let db = self.db;
        let agent = self.written(agent);
        let Some(first) = candidates.first() else {
            self.nothing_to_inspect(&agent, name, path);
            return None;
        };
        if candidates.iter().any(|candidate| candidate.ty.stored().is_invalid()) {
            return None;
        }
        // What a library has in mind does not get in the way of the project's own names.
        let is_own = |candidate: &Candidate| candidate.owner.library(db).is_empty();
        let has_own = is_own(first);
        let ty = first.ty.clone();
        candidates.retain(|candidate| are_alike(&candidate.ty, &ty) || is_own(candidate) || !has_own);
        let reason = match candidates.len() {
            _ if !candidates.iter().all(|candidate| are_alike(&candidate.ty, &ty)) => "of different types",
            ..=MOST_CANDIDATES => return Some(candidates),
            _ => "in too many roles",
        };
        let owners = candidates.iter().filter(|candidate| !matches!(candidate.var, Var::Agent(_))).take(3);
        let choices = owners.map(|candidate| format!("{agent}.{}.{}", candidate.owner.name(db), name.text));
        self.error("E0104", name.span, format!("there are variables called `{}` {reason}", name.text))
            .help(format!("Say which is meant, as in {}, or rename one.", listed(choices, "or")));
        None
    }

    fn nothing_to_inspect(&mut self, agent: &str, name: &ast::Name, path: &[ast::Name]) {
        let db = self.db;
        let spelling = |candidate: &Candidate| match candidate.referent {
            Referent::Member(def, span, _) => def.decl(db).and_then(|decl| decl.text(db).get(span.range())),
            _ => Some(candidate.owner.name(db)),
        };
        let mut all = self.candidates(None);
        let message = match path {
            [owner, _] => {
                all.retain(|candidate| candidate.owner.name(db) == owner.text);
                format!("`{}` has no motive or `var` called `{}`", owner.text, name.text)
            }
            _ => format!("no agent has a motive or a `var` called `{}`", name.text),
        };
        match nearest(&name.text, all.iter().filter_map(spelling)) {
            Some(near) => _ = self.error("E0106", name.span, message).did_you_mean(near),
            None if path.len() == 1 && self.may_mean_another(name) => self.unknown_member(agent, name),
            None => {
                let help = "A test can look at an agent's motives, its `agent var`s and the `var`s of its roles.";
                self.error("E0106", name.span, message).help(help);
            }
        }
    }
}
