//! Connects the interpreter to the rest of this crate. It checks each access against the trust level of the running
//! initializer, runs class initializers (JVMS 5.5), and routes each native method to the module that implements it.

use rimage_eval::{Abort, Call, Embedder, Missing, Outcome, Slot, Vm, abort, required_field, run, runtime_method};
use rimage_ir::{Const, ObjId};
use rimage_rules::Policy;
use rimage_universe::well_known::{class, member};
use rimage_universe::{ClassId, Field, FieldId, Flags, Mark, MethodId, Origin, Shape, Universe};

use crate::initialization::classes::{Classes, State};
use crate::initialization::report::Report;
use crate::initialization::speculation::{self, Speculation};
use crate::leaks::borrowed;
use crate::leaks::hazards::Hazards;
use crate::natives::build_options::{self, BootOptions};
use crate::natives::feature_api::FeatureApi;
use crate::natives::{builder, security_settings};
use crate::policy::{STEPS_PER_SLICE, Trust};
use crate::properties::Properties;
use crate::reflection::members::{Members, Reflector};
use crate::reflection::mirrors::Mirrors;
use crate::reflection::natives::{self as reflection, reflector};
use crate::sandbox::Sandbox;

const BUILDER: &str = "rimage/rt/Builder";
const CLASS_INITIALIZATION: &str = "rimage/rt/ClassInitialization";
pub const PARTS: &str = "rimage/rt/Parts";

/// Nested initializers use the host's stack, so their depth is limited.
const MAX_NESTING: usize = 100;
const MAX_SLICES: u64 = 400;

pub struct Evaluator {
    pub vm: Vm,
    pub mirrors: Mirrors,
    pub members: Members,
    pub classes: Classes,
    pub speculation: Speculation,
    pub report: Report,
    pub properties: Properties,
    pub sandbox: Sandbox,
    pub features: FeatureApi,
    pub hazards: Hazards,
    options: BootOptions,
    /// `System.props`, and the field that every method of such a `Properties` object reads to get at its entries.
    system_properties: FieldId,
    properties_map: FieldId,
    /// The class that counts as the caller of the outermost frame.
    pub caller: Option<ClassId>,
    /// The problems that will fail the build.
    pub errors: Vec<String>,
}

impl Evaluator {
    pub fn new(universe: &mut Universe, options: &BootOptions) -> Result<Evaluator, Missing> {
        Ok(Evaluator {
            vm: Vm::new(universe)?,
            mirrors: Mirrors::new(universe)?,
            members: Members::default(),
            classes: Classes::default(),
            speculation: Speculation::default(),
            report: Report::default(),
            properties: Properties::new(&options.properties, &options.run_properties),
            sandbox: Sandbox::default(),
            features: FeatureApi::default(),
            hazards: Hazards::default(),
            options: options.clone(),
            system_properties: required_field(universe, class!(System), "props")?,
            properties_map: required_field(universe, class!(Properties), "map")?,
            caller: None,
            errors: Vec::new(),
        })
    }

    /// Gives a variable its value if that is computed on first use.
    #[inline(always)]
    pub fn fill(&mut self, universe: &mut Universe, slot: Slot) {
        let store = &mut self.vm.store;
        match slot {
            Slot::Static(field) => store.fill_constant(universe, field),
            Slot::Field(object, field) => {
                self.mirrors.fill(&mut Reflector { store, universe, cache: &mut self.members }, object, field)
            }
            Slot::Element(..) => {}
        }
    }

    /// Only privileged code may use a field whose value in the image differs from its value at build time.
    #[inline]
    fn check_field(&self, universe: &Universe, field: FieldId) -> Outcome<()> {
        let Field { marks, owner, .. } = universe[field];
        let is_foreign = || self.classes.initializing.last() != Some(&owner);
        let is_replaced = || marks.has(Mark::Patched) || marks.has(Mark::Transformed) && is_foreign();
        if self.classes.trust.is_privileged() || !is_replaced() && !marks.has(Mark::RunDependent) {
            return Ok(());
        }
        let problem = if is_replaced() { "differs in the image" } else { "belongs to the run" };
        abort(format!("it uses {}, which {problem}", universe.describe_field(field)))
    }

    fn initialize_in_attempt(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()> {
        if self.classes.attempt.failed.contains_key(&class) {
            // As on a JVM, a second use of a failed class throws `NoClassDefFoundError`.
            self.classes.initializing.push(class);
            let mirror = Const::Object(self.vm.store.mirror(universe, class));
            let thrower = runtime_method(universe, CLASS_INITIALIZATION, "throwUnusable");
            run(self, universe, thrower, &[mirror])?;
        }
        let is_chosen = self.classes.admit_to_attempt(universe, class)?;
        self.run_initializer(universe, class)?;
        if !is_chosen && universe[class].origin == Origin::Application {
            let found = borrowed::by_initializer(universe, &self.vm.store, &self.classes, class);
            self.classes.attempt.borrowed.extend(found);
        }
        self.classes.check_supertypes(universe, class, is_chosen)
    }

    fn run_initializer(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()> {
        self.classes.set_state(class, State::Initializing);
        self.classes.initializing.push(class);
        self.report.note_trigger(&mut self.vm.stack, universe, class);
        if self.classes.initializing.len() > MAX_NESTING {
            return abort("initializers nest too deeply");
        }
        let is_privileged = self.classes.trust.is_privileged();
        if !is_privileged && universe.has_policy(class, Policy::ExpandsTables) {
            return abort("it expands the tables of a charset");
        }

        if matches!(universe[class].shape, Shape::Instance | Shape::Interface) {
            // Unless the caller is privileged, each initializer has its own trust level and its own budget.
            let (outer, initializer) = ((self.classes.trust, self.vm.budget), universe.class_initializer(class));
            if initializer.is_some() && !is_privileged {
                self.classes.trust = Trust::of(universe, class);
                self.vm.budget = self.classes.trust.budget();
            }
            universe.initialized_before(class).into_iter().try_for_each(|parent| self.initialize(universe, parent))?;
            universe[class].fields.clone().into_iter().for_each(|field| self.vm.store.fill_constant(universe, field));
            if let Some(initializer) = initializer {
                run(self, universe, initializer, &[])?;
                if let Some(class) = self.classes.trust.speculating() {
                    let steps = self.classes.trust.budget().steps - self.vm.budget.steps;
                    speculation::check_size(&self.vm.store, universe, class, steps)?;
                }
            }
            if !is_privileged {
                (self.classes.trust, self.vm.budget) = outer;
            }
        }

        self.classes.initializing.pop();
        self.classes.states[class] = State::Initialized;
        Ok(())
    }

    #[inline]
    fn unless_constructing(&self, universe: &Universe, slot: Slot, outcome: Outcome<()>) -> Outcome<()> {
        outcome.or_else(|abort| speculation::is_for_construction(&self.vm, universe, slot).then_some(()).ok_or(abort))
    }

    /// Implements `Builder.allocate`.
    fn allocate(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<Const> {
        if universe[class].shape != Shape::Instance || universe[class].flags.has(Flags::ABSTRACT) {
            return abort(format!("{} has no instances", universe.java_name(class)));
        }
        self.initialize(universe, class)?;
        self.vm.new_instance(universe, class, self.creator())
    }

    /// Implements `Builder.construct`.
    fn construct(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<Const> {
        let Some(constructor) = universe.declared_method(class, "<init>", "()V") else {
            return abort("a class has no constructor without parameters");
        };
        let object = self.allocate(universe, class)?;
        run(self, universe, constructor, &[object]).and(Ok(object))
    }
}

impl Embedder for Evaluator {
    #[inline(always)]
    fn vm(&mut self) -> &mut Vm {
        &mut self.vm
    }

    fn intercepts(&self, universe: &Universe, method: MethodId) -> bool {
        let name = (&*universe[universe[method].owner].name, &*universe[method].name);
        matches!(name, (BUILDER, _) | member!(Reflection.getCallerClass))
    }

    fn call_native(&mut self, universe: &mut Universe, method: MethodId, args: &[Const]) -> Outcome<Const> {
        let (owner, import) = (universe[universe[method].owner].name.clone(), universe[method].import.clone());
        let (name, is_chosen) = (&*universe[method].name.clone(), self.classes.trust == Trust::Chosen);
        let call = &mut Call { creator: self.creator(), vm: &mut self.vm, universe, method, args };
        if let Some(import) = import.filter(|_| is_chosen) {
            return self.sandbox.import(call, &import.symbol, &self.classes, self.options.page_size);
        }
        match (&*owner, name) {
            (BUILDER, "requireLibrary") if speculation::is_constructing(call.vm, call.universe) => Ok(Const::Null),
            (BUILDER, "initialize") => self.initialize(universe, self.vm.class_for(args[0])?).and(Ok(Const::Null)),
            (BUILDER, "allocate") => self.allocate(universe, self.vm.class_for(args[0])?),
            (BUILDER, "construct") => self.construct(universe, self.vm.class_for(args[0])?),
            (BUILDER, "property" | "properties" | "variable" | "environment") if is_chosen => {
                self.sandbox.environment.answer(call, name, &self.properties, &self.classes)
            }
            (BUILDER, "noteStart") if is_chosen => {
                self.sandbox.started_threads.extend(args[0].object());
                Ok(Const::Null)
            }
            (BUILDER, "property") => self.properties.read(call, self.classes.trust),
            (BUILDER, "securitySettings") => Ok(security_settings::read(call, &mut self.properties, &mut self.errors)),
            (BUILDER, "module") => {
                call.text(0).map(|it| self.mirrors.named_module(&mut reflector(call, &mut self.members), &it))
            }
            (BUILDER, _) => builder::answer(call, name, &self.classes),
            ("rimage/rt/BuildOptions", _) => build_options::answer(call, name, &self.options, &self.properties),
            ("rimage/rt/reflect/Reflector", _) => reflection::answer(call, name, &mut self.members, is_chosen),
            member!(Reflection.getCallerClass) => {
                Ok(call.value(call.vm.stack.caller_class(call.universe).or(self.caller)))
            }
            _ if is_chosen && owner.starts_with("rimage/hosted/") => {
                self.features.answer(call, name, &mut self.members)
            }
            _ => call.unsupported(),
        }
    }

    #[inline]
    fn check_call(&self, universe: &Universe, method: MethodId) -> Outcome<()> {
        if universe[method].marks.has(Mark::Patched) && !self.classes.trust.is_privileged() {
            return abort(format!("it calls {}, which a library substitutes", universe.describe_method(method)));
        }
        Ok(())
    }

    #[inline(always)]
    fn load(&mut self, universe: &mut Universe, slot: Slot) -> Outcome<Const> {
        if let Slot::Static(field) | Slot::Field(_, field) = slot {
            self.check_field(universe, field)?;
        }
        self.fill(universe, slot);
        let value = self.vm.store.read(universe, slot);
        if let Some(class) = self.classes.trust.speculating() {
            let outcome = self.speculation.check_load(&mut self.vm.store.heap, universe, class, slot, value);
            self.unless_constructing(universe, slot, outcome)?;
        }
        if self.classes.trust != Trust::Chosen {
            // Whatever an initializer that is not chosen learns from a hazard may end up in the image.
            return Ok(self.hazards.note(value));
        }
        if let Slot::Field(object, field) = slot
            && field == self.properties_map
            && self.vm.store.stored_static(self.system_properties) == Some(Const::Object(object))
        {
            self.sandbox.environment.note_access(&self.vm, universe, &self.properties, &self.classes);
        }
        // Chosen code can use all parts of the JDK, including those that the image leaves out.
        let is_part = matches!(slot, Slot::Static(field) if &*universe[universe[field].owner].name == PARTS);
        Ok(if is_part && value == Const::Int(0) { Const::Int(1) } else { value })
    }

    #[inline(always)]
    fn check_store(&self, universe: &Universe, slot: Slot) -> Outcome<()> {
        let speculating = self.classes.trust.speculating();
        // A class may give its own fields the values that they have at the start of the run.
        let is_initial = |field: &Field| {
            self.classes.initializing.last() == Some(&field.owner)
                && !(speculating.is_some() && field.marks.has(Mark::Patched))
        };
        match slot {
            Slot::Static(field) if is_initial(&universe[field]) => {}
            Slot::Static(field) | Slot::Field(_, field) => self.check_field(universe, field)?,
            Slot::Element(..) => {}
        }
        let outcome =
            speculating.map_or(Ok(()), |class| speculation::check_store(&self.vm.store.heap, universe, class, slot));
        self.unless_constructing(universe, slot, outcome)
    }

    fn check_raw_access(&self, universe: &Universe, object: ObjId, is_store: bool) -> Outcome<()> {
        let check = |class| speculation::check_raw_access(&self.vm.store.heap, class, object, is_store);
        self.unless_constructing(
            universe,
            Slot::Element(object, 0),
            self.classes.trust.speculating().map_or(Ok(()), check),
        )
    }

    /// Objects that the JDK's own initializers allocate have no creator.
    #[inline]
    fn creator(&self) -> Option<ClassId> {
        let Classes { trust, initializing, .. } = &self.classes;
        if *trust == Trust::Chosen { initializing.last().copied() } else { trust.speculating() }
    }

    /// An attempt that has met undecided classes will be repeated anyway. It is cut short after its first slice, so
    /// that a long initializer does not run twice in full.
    #[cold]
    fn renew_steps(&mut self) -> Outcome<()> {
        if self.classes.trust != Trust::Chosen {
            return abort("it takes too long");
        }
        let attempt = &mut self.classes.attempt;
        attempt.slices += 1;
        attempt.is_cut_short = attempt.slices == 1 && !attempt.undecided.is_empty();
        if attempt.is_cut_short || attempt.slices == MAX_SLICES {
            return abort(format!("it takes more than {} steps", MAX_SLICES * STEPS_PER_SLICE));
        }
        self.vm.budget.steps = STEPS_PER_SLICE;
        Ok(())
    }

    #[inline]
    fn initialize(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()> {
        match self.classes.states[class] {
            State::Initialized => Ok(()),
            State::Initializing => speculation::check_cycle(universe, self.classes.trust, class),
            _ if self.classes.trust == Trust::Chosen => self.initialize_in_attempt(universe, class),
            _ => self.classes.admit(universe, class).and_then(|()| self.run_initializer(universe, class)),
        }
    }

    fn initializer_depth(&self) -> usize {
        self.classes.initializing.len()
    }

    /// Libraries probe for optional features by catching the failure of an initializer. In an attempt, the exception
    /// therefore reaches the caller as on a JVM, and the failed classes are deferred. Elsewhere the transaction aborts.
    fn fail_initializers(
        &mut self,
        universe: &mut Universe,
        depth: usize,
        exception: ObjId,
        abort: Abort,
    ) -> Outcome<Const> {
        if self.classes.trust != Trust::Chosen {
            return Err(abort);
        }
        self.classes.fail_initializers(depth, &format!("{}{}", abort.reason, self.vm.stack.trace(universe)).into());
        let wrapper = runtime_method(universe, CLASS_INITIALIZATION, "asError");
        Ok(run(self, universe, wrapper, &[Const::Object(exception)])?.expect("it returns the error"))
    }
}
