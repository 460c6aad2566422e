//! Runs Java code so that it either commits or leaves no trace.
//!
//! Transactions do not nest. A class that another's initializer needs commits only with it, because both may have
//! written to one cache, and undoing only one's stores would corrupt that.

use std::sync::Arc;

use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, FieldId, MethodId, Universe};

use crate::Snapshot;
use crate::heap::{Heap, Object};
use crate::initialization::{Obstacle, State};
use crate::policy::{Budget, Trust};
use crate::properties::Readings;

/// Why code cannot run at build time.
#[derive(Debug)]
pub struct Deferral(pub Arc<str>);

pub type Outcome<T> = Result<T, Deferral>;

pub fn defer<T>(reason: impl AsRef<str>) -> Outcome<T> {
    Err(Deferral(reason.as_ref().into()))
}

/// What committed transactions did to state that existed before them.
#[derive(Debug, Default)]
pub struct Changes {
    pub objects: Vec<ObjId>,
    pub statics: Vec<FieldId>,
    /// The fields whose offset was taken.
    pub exposed: Vec<FieldId>,
}

pub enum Undo {
    Bytes { object: ObjId, offset: u32, old: smallvec::SmallVec<[u8; 8]> },
    Static { field: FieldId, old: Option<Const> },
    Initialization { class: ClassId, old: State },
}

pub struct Transaction {
    /// Objects from this one on are new, and stores to them need no undoing.
    watermark: ObjId,
    pub log: Vec<Undo>,
    pub exposed: Vec<FieldId>,
    /// The system properties that were read.
    pub properties: Readings,
    /// The classes being initialized, the innermost last.
    pub initializing: Vec<ClassId>,
    /// That of the innermost initializer.
    pub trust: Trust,
    pub budget: Budget,
    /// The caller of the outermost frame.
    pub caller: Option<ClassId>,
    /// The chosen class that must be initialized before the transaction can be tried again.
    pub awaited: Option<ClassId>,
    pub obstacle: Option<Obstacle>,
    /// The exception that is the cause of the deferral under way, and how many frames it has yet to pass.
    pub thrown: Option<(ObjId, usize)>,
    /// The state of the identity hashes at the start, and the objects that have got one since.
    hash_state: u32,
    pub hashed: Vec<ObjId>,
}

impl Transaction {
    pub fn new(heap: &Heap, trust: Trust) -> Transaction {
        Transaction {
            watermark: heap.watermark(),
            awaited: None,
            obstacle: None,
            thrown: None,
            hash_state: heap.hash_state,
            hashed: Vec::new(),
            log: Vec::new(),
            exposed: Vec::new(),
            properties: Readings::default(),
            initializing: Vec::new(),
            trust,
            budget: trust.budget(),
            caller: None,
        }
    }
}

impl Snapshot {
    /// Calls a method, with `caller` as the class that `Reflection.getCallerClass` finds.
    /// Gives `None`, having changed nothing, if it throws or needs the run.
    pub fn call(
        &mut self,
        universe: &mut Universe,
        method: MethodId,
        args: &[Const],
        caller: ClassId,
    ) -> Option<Option<Const>> {
        self.try_call(universe, method, args, caller).ok()
    }

    /// As [`Snapshot::call`], with the reason for a failure.
    pub fn try_call(
        &mut self,
        universe: &mut Universe,
        method: MethodId,
        args: &[Const],
        caller: ClassId,
    ) -> Result<Option<Const>, Arc<str>> {
        let result = self.transact(universe, Trust::Library, |snapshot, universe| {
            snapshot.transaction.caller = Some(caller);
            if universe[method].is_static() {
                snapshot.ensure_initialized(universe, universe[method].owner)?;
            }
            snapshot.run(universe, method, args)
        });
        if self.initialize_awaited(universe) {
            return self.try_call(universe, method, args, caller);
        }
        result.map_err(|deferral| deferral.0)
    }

    /// What has changed since the last call.
    pub fn take_changes(&mut self) -> Changes {
        let mut changes = std::mem::take(&mut self.changes);
        changes.objects.sort_unstable();
        changes.objects.dedup();
        for fields in [&mut changes.statics, &mut changes.exposed] {
            fields.sort_unstable();
            fields.dedup();
        }
        changes
    }

    pub(crate) fn transact<T>(
        &mut self,
        universe: &mut Universe,
        trust: Trust,
        work: impl FnOnce(&mut Snapshot, &mut Universe) -> Outcome<T>,
    ) -> Outcome<T> {
        self.transaction = Transaction::new(&self.heap, trust);
        match work(self, universe) {
            Ok(result) => {
                self.commit();
                Ok(result)
            }
            Err(Deferral(cause)) => {
                let reason: Arc<str> = format!("{cause}{}", self.unwind_all(universe)).into();
                self.roll_back(&reason);
                Err(Deferral(reason))
            }
        }
    }

    /// To be called before bytes of an object change.
    #[inline]
    pub(crate) fn log_store(&mut self, object: ObjId, offset: u32, size: u32) {
        // A mirror outlives the transaction that made it, as may all else that the builder makes for a chosen one.
        let outlives =
            |it: &Object| it.mirrored.is_some() || self.transaction.trust == Trust::Chosen && it.maker.is_none();
        if object < self.transaction.watermark || outlives(&self.heap[object]) {
            let old = self.heap.bytes(object, offset, size).into();
            self.transaction.log.push(Undo::Bytes { object, offset, old });
        }
    }

    /// Logs every later store to an object that outlives the transaction.
    pub(crate) fn keep_after_abort(&mut self) {
        if self.transaction.trust != Trust::Chosen {
            self.transaction.watermark = self.heap.watermark();
        }
    }

    pub(crate) fn commit(&mut self) {
        for undo in self.transaction.log.drain(..) {
            match undo {
                Undo::Bytes { object, .. } => self.changes.objects.push(object),
                Undo::Static { field, .. } => {
                    self.changes.statics.push(field);
                    self.values.unreplaced.push(field);
                }
                Undo::Initialization { .. } => {}
            }
        }
        self.changes.exposed.append(&mut self.transaction.exposed);
        self.properties.fixed.append(&mut self.transaction.properties);
    }

    pub(crate) fn undo(&mut self, undo: Undo) {
        match undo {
            Undo::Bytes { object, offset, old } => {
                self.heap.bytes_mut(object, offset, old.len() as u32).copy_from_slice(&old);
            }
            Undo::Static { field, old } => self.statics.values[field] = old,
            Undo::Initialization { class, old } => self.classes[class] = old,
        }
    }

    /// The same code then draws the same identity hashes again.
    pub(crate) fn undo_all(&mut self) {
        while let Some(undo) = self.transaction.log.pop() {
            self.undo(undo);
        }
        self.transaction.hashed.drain(..).for_each(|object| self.heap[object].hash = 0);
        self.heap.hash_state = self.transaction.hash_state;
    }

    fn roll_back(&mut self, reason: &Arc<str>) {
        self.undo_all();
        if self.transaction.awaited.is_some() {
            return;
        }
        // Each of these was waiting for the step that failed. Those that had finished may yet commit alone.
        let mut obstacle = self.transaction.obstacle;
        while let Some(class) = self.transaction.initializing.pop() {
            self.classes[class] = State::RunTime(reason.clone(), obstacle);
            obstacle = Some(Obstacle::Class(class));
        }
    }
}
