//! Finds the code of an open image, and fills its dispatch table.

use rimage_analysis::World;
use rimage_ir::{Check, Const, Function, Op};
use rimage_universe::{ClassId, Flags, MethodId, Origin, Phase, Shape};

use crate::Widening;

impl Widening<'_> {
    pub fn compile(&mut self, method: MethodId) -> MethodId {
        self.arrivals.extend(self.compiled.insert(method).then_some(method));
        method
    }

    fn is_to_compile(&self, method: MethodId) -> bool {
        self.chosen.contains(&method)
            || !self.universe.is_interpretable(method)
            || rimage_ir::is_intrinsic(self.universe, method)
    }

    /// Returns the method, or else a stub that has the interpreter run it.
    fn callable(&mut self, method: MethodId) -> MethodId {
        if self.is_to_compile(method) { self.compile(method) } else { self.stub(method, false) }
    }

    fn stub(&mut self, method: MethodId, is_virtual: bool) -> MethodId {
        if let Some(&known) = self.stubs.get(&(method, is_virtual)) {
            return known;
        }
        let stub = if self.universe.is_access_mode(method) {
            self.universe.generic_access_mode(method)
        } else {
            self.links.push((method, is_virtual));
            self.universe.link_stub(method, self.links.len() as i32 - 1)
        };
        self.stubs.insert((method, is_virtual), stub);
        self.add_class(self.universe[method].owner);
        self.compile(stub)
    }

    /// Lets the interpreter call the method's compiled code.
    pub fn add_entry(&mut self, method: MethodId) {
        let class = self.universe.thunk(method);
        let thunk = *self.thunks.entry(class).or_insert_with(|| self.snapshot.new_instance(self.universe, class));
        self.constants.insert(thunk);
        self.entries.insert(method, thunk);
        self.compile(method);
    }

    /// Adds entries for a class that interpreted code can name.
    pub fn add_visible_methods(&mut self, class: ClassId, declared: usize) {
        for (index, method) in self.universe[class].methods.clone().into_iter().enumerate() {
            let data = &self.universe[method];
            let is_lacking =
                self.universe.lacks_body(method, Phase::Run) && rimage_ir::is_unimplemented(self.universe, method);
            let is_wanted = if index < declared {
                // Interpreted code must not touch the fields of `Class`, which is laid out again.
                let is_polymorphic = data.flags.has(Flags::NATIVE) && data.flags.has(Flags::VARARGS);
                (self.is_to_compile(method) || class == self.universe.known().class)
                    && !data.flags.has(Flags::ABSTRACT)
                    && (!is_lacking && !is_polymorphic || self.universe.is_bound_at_run_time(method))
            } else {
                !data.flags.has(Flags::PRIVATE | Flags::STATIC) || &*data.name == "<clinit>"
            };
            if is_wanted && !(&*data.name == "<clinit>" && self.snapshot.is_committed(class)) {
                self.add_entry(method);
            }
        }
    }

    /// Adds entries for the methods of one of the runtime's classes, or of a generated one, that interpreted code can call.
    fn add_overrides(&mut self, class: ClassId) {
        let (visible, hidden): (Vec<_>, Vec<_>) =
            self.universe.hierarchy(class).into_iter().partition(|&it| self.universe.visible_members(it).is_some());
        for owner in hidden.into_iter().filter(|&it| !self.universe.is_invoker(it)).collect::<Vec<_>>() {
            for method in self.universe[owner].methods.clone() {
                let data = &self.universe[method];
                let overrides = !data.flags.has(Flags::PRIVATE | Flags::STATIC)
                    && &*data.name != "<init>"
                    && visible
                        .iter()
                        .any(|&it| self.universe.declared_method(it, &data.name, &data.descriptor).is_some());
                if (overrides || self.universe[owner].origin != Origin::Runtime && !data.is_static())
                    && !data.flags.has(Flags::ABSTRACT)
                {
                    self.add_entry(method);
                }
            }
        }
    }

    pub fn instantiate(&mut self, class: ClassId) {
        if !self.program.world.instantiated.insert(class) {
            return;
        }
        self.add_class(class);
        if self.universe[class].shape == Shape::Instance && self.universe.visible_members(class).is_none() {
            self.add_overrides(class);
        }
        for supertype in self.universe.hierarchy(class) {
            self.subtypes.entry(supertype).or_default().push(class);
            self.selectors.get(&supertype).cloned().into_iter().flatten().for_each(|it| self.add_receiver(it, class));
        }
    }

    /// Whether the method's receivers can include a class that is defined at run time.
    fn is_open(&self, selector: MethodId) -> bool {
        self.universe.visible_members(self.universe[selector].owner).is_some()
    }

    fn add_selector(&mut self, selector: MethodId) {
        if self.program.world.dispatch.contains_key(&selector) {
            return;
        }
        let owner = self.universe[selector].owner;
        self.program.world.dispatch.insert(selector, Default::default());
        self.selectors.entry(owner).or_default().push(selector);
        self.subtypes.get(&owner).cloned().into_iter().flatten().for_each(|class| self.add_receiver(selector, class));
        if self.is_open(selector) {
            let stub = self.stub(selector, true);
            self.program.world.dispatch.entry(selector).or_default().insert(self.defined, stub);
        }
    }

    fn add_receiver(&mut self, selector: MethodId, class: ClassId) {
        // Selecting an access mode generates an adapter, which is worth it only for the likely handles.
        let is_unlikely = self.universe.is_access_mode(selector)
            && !self.closed.dispatch.get(&selector).is_some_and(|table| table.contains_key(&class));
        let target = match (!is_unlikely).then(|| self.universe.select(class, selector)) {
            Some(target) if self.is_to_compile(target) || !self.is_open(selector) => self.callable(target),
            _ => self.stub(selector, true),
        };
        self.program.world.dispatch.entry(selector).or_default().insert(class, target);
    }

    pub fn add_bodies(&mut self) {
        let mut methods = std::mem::take(&mut self.arrivals);
        methods.sort_unstable();
        for body in self.simplifier.bodies(self.universe, self.snapshot, &methods) {
            let mut function = Function::clone(&body);
            for block in body.blocks.values() {
                let operands =
                    block.insts.iter().flat_map(|&value| &body[value].args).chain(block.terminator.operands());
                self.constants.extend(operands.filter_map(|&value| body.as_const(value).and_then(Const::object)));
                block.insts.iter().for_each(|&value| function[value].op = self.operation(body[value].op));
            }
            rimage_ir::tidy(&mut function, self.universe);
            self.program.functions.insert(function.method, function);
        }
    }

    /// Adds what the operation needs, and returns what takes its place.
    fn operation(&mut self, op: Op) -> Op {
        match op {
            Op::Call(method) => return Op::Call(self.callable(method)),
            Op::MonitorEnter | Op::MonitorExit => {
                return op.helper().map_or(op, |it| Op::Call(self.universe.helper(it)));
            }
            Op::CallVirtual(method) => self.add_selector(method),
            Op::New(class) | Op::NewArray(class) => self.instantiate(class),
            Op::InstanceOf(class) | Op::HasClass(class) | Op::Check(Check::Cast(class) | Check::Implements(class)) => {
                self.add_class(class);
            }
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                let (world, is_read) = (&mut self.program.world, matches!(op, Op::GetField(_) | Op::GetStatic(_)));
                if is_read { &mut world.read_fields } else { &mut world.written_fields }.insert(field);
                // A class that is defined at run time would get another layout.
                self.add_class(self.universe[field].owner);
                if self.universe[field].flags.has(Flags::STATIC) {
                    self.share_static(field);
                }
            }
            Op::Initialize(class) => {
                let initializer = self.universe.initializer(class);
                self.program.world.initializers.insert(class, initializer);
                self.program.world.read_fields.insert(World::initialized_field(self.universe));
                self.compile(initializer);
                self.add_class(class);
            }
            _ => {}
        }
        op
    }
}
