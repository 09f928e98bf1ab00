//! Declarations other than roles.

use super::Lowering;
use crate::check::fragment::Fragment;
use crate::link::piece::{Piece, unique_name};
use crate::tree::visit::{Reference, Table};
use crate::tree::*;
use bhv_ir as ir;

impl Lowering<'_> {
    /// Adds the piece as the next row of its table.
    pub fn store(&mut self, program: &mut ir::Program, piece: &Piece) {
        let graph = self.graph;
        let unique = |own: &String| match piece.reference {
            Reference::Item(_, def) if piece.is_declared() => unique_name(graph, def),
            Reference::Item(..) | Reference::Motive(_) | Reference::Harness(_) | Reference::Wait(_) => own.clone(),
            Reference::Fallback(..) | Reference::Before(_) => own.clone(),
        };
        match &*piece.fragment {
            Fragment::Kind(DerivedKind { name, site, parent, forms }) => program.kinds.push(ir::Kind {
                name: unique(name),
                source: Some(self.source(*site)),
                parent: parent.map(|parent| self.kind(parent)),
                forms: self.forms(forms),
            }),
            Fragment::Enum(ir::Enum { name, variants }, _) => {
                program.enums.push(ir::Enum { name: unique(name), variants: variants.clone() });
            }
            Fragment::Opaque(Opaque { name, forms }) => {
                program.opaques.push(ir::Opaque { name: unique(name), forms: self.forms(forms) });
            }
            Fragment::Extern(item) => program.externs.push(self.external(item, unique(&item.name))),
            Fragment::Variable(variable) => {
                let is_flag = piece.reference.table() == Table::Global;
                let table = if is_flag { &mut program.globals } else { &mut program.agent_vars };
                table.push(self.variable(variable, unique(&variable.name)));
            }
            Fragment::ObjectVar(ObjectVar { variable: Variable { name, doc, value }, site, forms }) => {
                program.object_vars.push(ir::ObjectVar {
                    name: unique(name),
                    doc: doc.clone(),
                    source: self.source(*site),
                    value: self.expr(value),
                    forms: self.forms(forms),
                    is_private: crate::names::is_private(graph.db, site.def.interned()),
                });
            }
            Fragment::Motivation(motives, _) => program.motives.extend_from_slice(motives),
            Fragment::Signal(Signal { name, doc, site, params }) => {
                program.signals.push(ir::Signal {
                    name: unique(name),
                    doc: doc.clone(),
                    source: Some(self.source(*site)),
                    params: self.params(params),
                });
            }
            Fragment::Topic(Topic { name, fields, patience, give_up, group }, _) => program.topics.push(ir::Topic {
                name: unique(name),
                fields: fields.iter().map(|field| self.variable(field, field.name.clone())).collect(),
                patience: *patience,
                give_up: *give_up,
                group: *group,
            }),
            Fragment::Function(Function { name, doc, site, params, body }) => program.functions.push(ir::Function {
                name: unique(name),
                doc: doc.clone(),
                source: Some(self.source(*site)),
                params: self.params(params),
                body: self.expr(body),
            }),
            Fragment::Routine(routine) | Fragment::Test { body: routine, scene: _, before: _ } => {
                program.routines.push(self.routine(routine));
            }
            Fragment::Role(role, _) => program.roles.push(self.role(role, unique(&role.name), piece.self_kind)),
            Fragment::None
            | Fragment::Const(_)
            | Fragment::Cue(_)
            | Fragment::Cast(_)
            | Fragment::Export(_)
            | Fragment::Scene(..) => {}
        }
    }

    fn variable(&mut self, Variable { name: _, doc, value }: &Variable, name: String) -> ir::Variable {
        ir::Variable { name, doc: doc.clone(), value: self.expr(value) }
    }

    fn routine(&mut self, Routine { name, doc, site, is_task, params, body }: &Routine) -> ir::Routine {
        let source = self.source(*site);
        let waits = self.waits.len();
        let body = self.block(body);
        if *is_task {
            self.waits.truncate(waits);
        }
        ir::Routine {
            name: name.clone(),
            doc: doc.clone(),
            source,
            is_task: *is_task,
            params: self.params(params),
            body,
        }
    }

    fn external(&mut self, item: &Extern, name: String) -> ir::Extern {
        let Extern { name: _, doc, site, owner, params, kind, forms, fallback, spoken } = item;
        ir::Extern {
            name,
            doc: doc.clone(),
            source: self.source(*site),
            owner: *owner,
            spoken: spoken.clone(),
            params: self.params(params),
            forms: self.forms(forms),
            fallback: fallback.as_ref().map(|fallback| {
                let row = self.row_of(fallback.reference(site.def));
                match fallback {
                    Fallback::Value(_) => ir::Fallback::Function(ir::FunctionId(row)),
                    Fallback::Body(_) => ir::Fallback::Task(ir::RoutineId(row)),
                }
            }),
            kind: match kind {
                ExternKind::Const(ty) => ir::ExternKind::Const(self.ty(ty)),
                ExternKind::Question(ty) => ir::ExternKind::Question(self.ty(ty)),
                ExternKind::Command => ir::ExternKind::Command,
                ExternKind::Action { lasts } => ir::ExternKind::Action { lasts: self.optional(lasts) },
                ExternKind::Event { carries } => {
                    ir::ExternKind::Event { carries: carries.iter().map(|ty| self.ty(ty)).collect() }
                }
            },
        }
    }

    fn forms(&mut self, forms: &[Form]) -> Vec<ir::Form> {
        let form = |Form { name, site, texts }: &Form| ir::Form {
            name: name.clone(),
            source: self.source(*site),
            texts: texts.clone(),
        };
        forms.iter().map(form).collect()
    }

    pub fn cast(&mut self, Cast { tag, site, scene, enter, when }: &Cast) -> ir::Cast {
        ir::Cast {
            tag: tag.clone(),
            source: self.source(*site),
            scene: scene.clone(),
            enter: self.enter(enter),
            when: self.optional(when),
        }
    }

    pub fn scene(&mut self, scene: &Scene, before: Option<String>) -> ir::Scene {
        let Scene { name, site, clock, hour, day, from_module, areas, before: _ } = scene;
        let source = self.source(*site);
        let area = |Area { name, objects, walls }: &Area| ir::Area {
            name: name.clone(),
            objects: objects.iter().map(|object| self.placement(object)).collect(),
            walls: walls
                .iter()
                .map(|&Wall { site, from, to }| ir::Wall { source: self.source(site), from, to })
                .collect(),
        };
        let areas = areas.iter().map(area).collect();
        ir::Scene {
            name: name.clone(),
            source,
            clock: *clock,
            hour: *hour,
            day: *day,
            from_module: *from_module,
            backdrop: None,
            areas,
            before,
        }
    }

    fn placement(&mut self, Placement { tag, site, kind, position, options, vars }: &Placement) -> ir::Placement {
        ir::Placement {
            tag: tag.clone(),
            source: self.source(*site),
            kind: self.kind(*kind),
            position: *position,
            options: self.named(options),
            vars: (vars.iter())
                .map(|(def, value)| (ir::ObjectVarId(self.row(Table::ObjectVar, *def)), self.expr(value)))
                .collect(),
        }
    }
}
