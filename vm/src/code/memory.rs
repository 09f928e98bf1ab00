//! Code for object variables and tables, and for a test's look inside another agent.

use super::*;
use bhv_ir::{Cell, Expr, ExprKind, LONGEST, Source, Type, Var};

/// Where a cell's variable is.
enum Holder {
    /// It is a table, in the agent's own record or among the story flags.
    Own(Place),
    Object(Reg),
    OtherAgent(Reg),
    /// At a spawn, an agent's tables are empty.
    Unborn,
}

impl<'a> Builder<'a> {
    /// That of its variable among the [`Cells`].
    fn index_of(&self, cell: &Cell) -> usize {
        let var = match (&cell.var, self.wordings.role) {
            (&Var::Field(field), Some(role)) => &Var::FieldOf(role, field),
            (var, _) => var,
        };
        self.tables.cells.find(var).expect("every cell was looked at")
    }

    fn holder(&mut self, cell: &'a Cell) -> (Holder, usize) {
        let index = self.index_of(cell);
        let holder = match (&cell.of, &cell.var) {
            (Some(object), Var::Object(_)) => Holder::Object(self.word(object)),
            (Some(agent), _) => Holder::OtherAgent(self.word(agent)),
            (None, _) => self.place_of_var(&cell.var, &Type::Int).map_or(Holder::Unborn, Holder::Own),
        };
        (holder, index)
    }

    fn table(&mut self, holder: &Holder, index: usize) -> Reg {
        match holder {
            Holder::Own(place) => self.read(place, &Type::Int)[0],
            Holder::Object(object) => self.serve(Service::TableOf, index, &[*object]),
            Holder::OtherAgent(agent) => self.serve(Service::Inspect, index, &[*agent]),
            Holder::Unborn => self.int(0),
        }
    }

    /// Whose the variable is, for the trace.
    fn owner(&mut self, holder: &Holder, var: &Var) -> Reg {
        match holder {
            Holder::Object(owner) | Holder::OtherAgent(owner) => *owner,
            Holder::Own(_) | Holder::Unborn if matches!(var, Var::Global(_)) => self.int(0),
            Holder::Own(_) | Holder::Unborn => self.me(),
        }
    }

    pub(super) fn recall(&mut self, cell: &'a Cell, ty: &Type) -> Vec<Reg> {
        let (holder, index) = self.holder(cell);
        let first = match (&cell.key, &holder) {
            (Some(key), _) => {
                let key = self.word(key);
                let table = self.table(&holder, index);
                self.serve(Service::LookUp, index, &[table, key])
            }
            (None, Holder::Object(object)) => self.serve(Service::ObjectVar, index, &[*object]),
            (None, _) => self.table(&holder, index),
        };
        self.with_rest(first, ty)
    }

    /// `since(table(key))`, for a table whose keys start as `none`. Searches ask it of every candidate, and such a table is
    /// mostly empty, which then needs no service.
    pub(super) fn since_recalled(&mut self, moment: &'a Expr) -> Option<Reg> {
        let ExprKind::Recall(cell) = &moment.kind else { return None };
        let key = cell.key.as_ref()?;
        let constant = self.tables.cells.kept[self.index_of(cell)].constant_code(self.ir)?;
        if constant.kind != ExprKind::Zero || !matches!(constant.ty, Type::Optional(_)) {
            return None;
        }
        let (holder, index) = self.holder(cell);
        let key = self.word(key);
        let table = self.table(&holder, index);
        let (since, end) = (self.variable(false), self.label());
        self.assign_int(since, LONGEST as u32);
        self.emit(Op::JumpUnless(table, end));
        let first = self.serve(Service::LookUp, index, &[table, key]);
        let words = self.with_rest(first, &moment.ty);
        self.serve_into(since, Service::Since, 0, &words);
        self.place(end);
        Some(since)
    }

    pub(super) fn keys(&mut self, cell: &'a Cell) -> Reg {
        let (holder, index) = self.holder(cell);
        let table = self.table(&holder, index);
        self.serve(Service::Keys, index, &[table])
    }

    pub(super) fn has(&mut self, cell: &'a Cell) -> Reg {
        let (holder, index) = self.holder(cell);
        let owner = self.owner(&holder, &cell.var);
        self.serve(Service::HasVar, index, &[owner])
    }

    pub(super) fn store_in(&mut self, cell: &'a Cell, value: &'a Expr, source: Source) {
        let (holder, index) = self.holder(cell);
        let key = cell.key.as_ref().map(|key| self.word(key));
        let words = self.expr(value);
        let words = [self.comparable(&words, &value.ty), self.whereabouts(source).to_vec()].concat();
        let owner = self.owner(&holder, &cell.var);
        let Some(key) = key else {
            let service = if let Holder::Object(_) = holder { Service::SetObjectVar } else { Service::SetInside };
            self.serve_with(&words, service, index, &[owner]);
            return;
        };
        let table = self.table(&holder, index);
        let table = self.serve_with(&words, Service::Assign, index, &[table, key, owner]);
        self.keep_table(&holder, index, table);
    }

    pub(super) fn forget(&mut self, cell: &'a Cell) {
        let (holder, index) = self.holder(cell);
        let owner = self.owner(&holder, &cell.var);
        let table = self.table(&holder, index);
        let nothing = self.serve(Service::Forget, index, &[table, owner]);
        self.keep_table(&holder, index, nothing);
    }

    fn keep_table(&mut self, holder: &Holder, index: usize, table: Reg) {
        match holder {
            Holder::Own(place) => self.write(place, &[table]),
            Holder::Object(object) => _ = self.serve(Service::KeepTable, index, &[*object, table]),
            Holder::OtherAgent(agent) => _ = self.serve_with(&[table], Service::SetInside, index, &[*agent]),
            Holder::Unborn => {}
        }
    }
}
