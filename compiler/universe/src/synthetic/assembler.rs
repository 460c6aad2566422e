//! Writes the code of synthetic methods.

use std::ops::RangeBounds;

use crate::error::Linked;
use crate::*;

pub(crate) struct Assembler<'u> {
    pub universe: &'u mut Universe,
    /// Until `finish`, the code's jumps and handlers hold indices into `positions`.
    code: Code,
    positions: Vec<Label>,
    arguments: Vec<Local>,
}

#[derive(Clone, Copy)]
pub(crate) struct Local(pub Kind, pub u16);

impl Local {
    pub fn load(self) -> Insn {
        Insn::Load(self.0, self.1)
    }

    pub fn store(self) -> Insn {
        Insn::Store(self.0, self.1)
    }
}

pub(crate) const DUP: Insn = Insn::Shuffle(Shuffle::Dup);

pub(crate) const fn int(value: i32) -> Insn {
    Insn::Const(Literal::Int(value))
}

pub(crate) const fn mirror(class: ClassId) -> Insn {
    Insn::Const(Literal::Class(class))
}

impl<'u> Assembler<'u> {
    pub fn for_method(universe: &'u mut Universe, method: MethodId) -> Assembler<'u> {
        let kinds: Vec<_> = universe[method].argument_kinds().collect();
        let mut assembler = Assembler { universe, code: Code::default(), positions: Vec::new(), arguments: Vec::new() };
        assembler.arguments = kinds.into_iter().map(|kind| assembler.local(kind)).collect();
        assembler
    }

    pub fn emit(&mut self, insns: impl IntoIterator<Item = Insn>) {
        self.code.insns.extend(insns);
    }

    /// The receiver, if there is one, is argument 0.
    pub fn argument(&self, index: usize) -> Local {
        self.arguments[index]
    }

    pub fn load_argument(&mut self, index: usize) {
        self.load_arguments(index..=index);
    }

    pub fn load_arguments(&mut self, range: impl RangeBounds<usize>) {
        let arguments = &self.arguments[(range.start_bound().cloned(), range.end_bound().cloned())];
        self.code.insns.extend(arguments.iter().map(|argument| argument.load()));
    }

    pub fn local(&mut self, kind: Kind) -> Local {
        let slot = self.code.max_locals;
        self.code.max_locals = slot.saturating_add(1 + u16::from(kind.is_wide()));
        Local(kind, slot)
    }

    /// Makes a label, which must be bound before `finish`.
    pub fn label(&mut self) -> Label {
        self.positions.push(Label::MAX);
        self.positions.len() as Label - 1
    }

    pub fn bind(&mut self, label: Label) {
        self.positions[label as usize] = self.code.insns.len() as Label;
    }

    /// Makes a label that is bound to the next instruction.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    /// Runs `write`, and removes the instructions that it emitted if it fails.
    pub fn all_or_nothing(&mut self, write: impl FnOnce(&mut Self) -> Linked<()>) -> Linked<()> {
        let start = self.code.insns.len();
        write(self).inspect_err(|_| self.code.insns.truncate(start))
    }

    pub fn catch_all(&mut self, start: Label, end: Label, target: Label) {
        self.code.handlers.push(Handler { start, end, target, class: None });
    }

    pub fn pop(&mut self, kind: Kind) {
        self.emit([Insn::Shuffle(if kind.is_wide() { Shuffle::Pop2 } else { Shuffle::Pop })]);
    }

    pub fn string(&mut self, text: &str) {
        let text = self.universe.intern_str(text);
        self.emit([Insn::Const(Literal::String(text))]);
    }

    pub fn fail(&mut self, error: &LinkError) {
        let insn = self.universe.fail(error);
        self.emit([insn]);
    }

    pub fn helper(&mut self, helper: Helper) {
        self.emit([Insn::InvokeStatic(self.universe.helper(helper))]);
    }

    /// Calls a method of a class, not of an interface, with no access check.
    pub fn call(&mut self, class: &str, name: &str, descriptor: &str) -> Linked<()> {
        let class = self.universe.load(class)?;
        let Some(method) = self.universe.find_method(class, name, descriptor) else {
            return Err(Failure::NoSuchMethod.because(format!("{}.{name}{descriptor}", self.universe.java_name(class))));
        };
        let flags = self.universe[method].flags;
        self.emit([if flags.has(Flags::STATIC) {
            Insn::InvokeStatic(method)
        } else if name == "<init>"
            || flags.has(Flags::PRIVATE | Flags::FINAL)
            || self.universe[class].flags.has(Flags::FINAL)
        {
            Insn::InvokeDirect(method)
        } else {
            Insn::InvokeVirtual(method)
        }]);
        Ok(())
    }

    /// Pushes a field of argument 0, which `class` declares.
    pub fn own_field(&mut self, class: &str, name: &str) -> Linked<()> {
        self.load_argument(0);
        self.field(class, name)
    }

    /// Replaces the object on the stack by a field that `class` declares.
    pub fn field(&mut self, class: &str, name: &str) -> Linked<()> {
        let class = self.universe.load(class)?;
        let field = self.universe.declared_field(class, name).ok_or_else(|| Failure::NoSuchField.because(name))?;
        self.emit([Insn::GetField(field)]);
        Ok(())
    }

    /// Pushes a new object twice, ready for its constructor's arguments.
    pub fn allocate(&mut self, class: &str) -> Linked<()> {
        let class = self.universe.load(class)?;
        self.emit([Insn::New(class), DUP]);
        Ok(())
    }

    /// Pushes a new array of references. `element` emits the code that pushes each element.
    pub fn array<T>(
        &mut self,
        class: &str,
        items: &[T],
        mut element: impl FnMut(&mut Self, &T) -> Linked<()>,
    ) -> Linked<()> {
        let class = self.universe.load(class)?;
        self.emit([int(items.len() as i32), Insn::NewArray(class)]);
        for (index, item) in (0..).zip(items) {
            self.emit([DUP, int(index)]);
            element(self, item)?;
            self.emit([Insn::ArrayStore(Storage::Ref)]);
        }
        Ok(())
    }

    pub fn finish(self) -> Code {
        let Assembler { mut code, positions, .. } = self;
        let resolve = |label: &mut Label| *label = positions[*label as usize];
        code.insns.iter_mut().for_each(|insn| insn.for_each_label(resolve));
        for handler in &mut code.handlers {
            [&mut handler.start, &mut handler.end, &mut handler.target].into_iter().for_each(resolve);
        }
        code.lines = vec![0; code.insns.len()];
        code
    }
}
