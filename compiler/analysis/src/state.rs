//! The lattice of abstract values.

use rimage_ir::{Classes, Const, Fact};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, Kind, Universe};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum State {
    /// No value has arrived, so code that needs one cannot run.
    #[default]
    Empty,
    Const(Const),
    /// Any number.
    Number,
    /// References to instances of `classes`, which is not empty.
    Objects {
        nullable: bool,
        classes: Classes,
    },
}

impl State {
    pub fn references(nullable: bool, classes: Classes) -> State {
        match (classes.is_empty(), nullable) {
            (true, true) => State::Const(Const::Null),
            (true, false) => State::Empty,
            (false, _) => State::Objects { nullable, classes },
        }
    }

    pub fn instances(class: ClassId) -> State {
        State::Objects { nullable: false, classes: Classes::only(class) }
    }

    pub fn anything(kind: Kind) -> State {
        if kind == Kind::Ref { State::Objects { nullable: true, classes: Classes::Any } } else { State::Number }
    }

    pub fn answer(answer: bool) -> State {
        State::Const(Const::Int(answer.into()))
    }

    pub fn is_empty(&self) -> bool {
        *self == State::Empty
    }

    pub fn constant(&self) -> Option<Const> {
        if let State::Const(constant) = self { Some(*constant) } else { None }
    }

    pub fn is_nullable(&self) -> bool {
        matches!(self, State::Const(Const::Null) | State::Objects { nullable: true, .. })
    }

    pub fn classes(&self, snapshot: &Snapshot) -> Classes {
        match self {
            State::Const(Const::Object(object)) => Classes::only(snapshot.class_of(*object)),
            State::Objects { classes, .. } => classes.clone(),
            _ => Classes::none(),
        }
    }

    /// Intersects a reference state with the given nullness and classes.
    pub fn narrowed(&self, nullable: bool, classes: Classes) -> State {
        match self {
            State::Const(Const::Object(_)) if !classes.is_empty() => self.clone(),
            _ => State::references(nullable && self.is_nullable(), classes),
        }
    }

    pub fn non_null(&self) -> State {
        match self {
            State::Const(Const::Null) => State::Empty,
            State::Objects { classes, .. } => State::Objects { nullable: false, classes: classes.clone() },
            _ => self.clone(),
        }
    }

    pub fn fact(&self) -> Fact {
        match self {
            State::Objects { nullable, classes } => Fact { non_null: !nullable, ..Fact::nullable(classes.clone()) },
            _ => Fact::default(),
        }
    }

    /// Widens this state to cover `other`, and returns whether it changed. `declared` supplies the preferred bound if
    /// the set of classes saturates.
    pub fn join(
        &mut self,
        other: &State,
        universe: &Universe,
        snapshot: &Snapshot,
        declared: impl FnOnce() -> Option<ClassId>,
    ) -> bool {
        let joined = match (&*self, other) {
            (_, State::Empty) | (State::Number, _) => return false,
            _ if self == other => return false,
            (State::Empty, _) => other.clone(),
            (State::Const(constant), _) if constant.kind() != Kind::Ref => State::Number,
            _ => State::Objects {
                nullable: self.is_nullable() || other.is_nullable(),
                classes: self.classes(snapshot).union(universe, &other.classes(snapshot), declared),
            },
        };
        std::mem::replace(self, joined) != *self
    }
}
