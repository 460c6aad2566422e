//! The snapshot as the other stages see it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rimage_classpath::ProxyHome;
use rimage_eval::{Changes, Embedder, Missing, Outcome, Slot, Store, ToJava, required_class, required_field, run};
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Declaration, FieldId, Invocation, Mark, MethodId, Part, StringId, Universe};
use rustc_hash::FxHashSet;

use crate::evaluator::{Evaluator, PARTS};
use crate::initialization::choices::{Choice, Time};
use crate::initialization::classes::State;
use crate::initialization::report::Decision;
use crate::natives::build_options::BootOptions;
use crate::natives::feature_api::{Reachable, Request};
use crate::policy::Trust;
use crate::reflection::members::{Described, MemberId, MemberKind, Needs, Reflector};
use crate::reflection::resources::{self, Location};
use crate::reflection::services;
use crate::transactions::{Transactions, Work};
use crate::user_features::calls::{self, Argument};
use crate::user_features::image_values::ImageValues;

/// The user's options for class initialization.
#[derive(Clone, Debug, Default)]
pub struct InitializationOptions {
    pub choices: Vec<Choice>,
    /// The names given to `--allow-in-image-heap`.
    pub allowed: Vec<String>,
    /// Whether to search for the build machine's top-level folders even if no initializer has asked for them.
    pub detects_directories: bool,
    /// Environment variables for build-time code, which override those of the build process.
    pub variables: BTreeMap<String, String>,
    /// The binary names of the classes whose initialization is traced.
    pub traced_classes: Vec<String>,
    /// The binary names of the classes whose allocations are traced.
    pub traced_instances: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Missing(#[from] Missing),
    #[error("the JDK does not start at build time: {0}")]
    Boot(Arc<str>),
}

/// The state of the Java program before `main`.
pub struct Snapshot {
    transactions: Transactions,
    image_values: ImageValues,
    /// The classes whose initialization the analysis has asked for. They are recorded only if there are features.
    wanted: FxHashSet<ClassId>,
    /// `rimage.rt.Interning.image`
    intern_table: FieldId,
}

/// Running Java code.
impl Snapshot {
    /// Starts the JDK. The steps of that are written in Java, in `rimage.rt.Boot`.
    pub fn boot(universe: &mut Universe, options: &BootOptions) -> Result<Snapshot, Error> {
        let mut evaluator = Evaluator::new(universe, options)?;
        evaluator.properties.store_defaults(&mut evaluator.vm.store, universe);
        evaluator.properties.store_fixed(&mut evaluator.vm.store, universe, &[]);
        let intern_table = required_field(universe, "rimage/rt/Interning", "image")?;
        let (mut transactions, boot) = (Transactions::new(evaluator), required_class(universe, "rimage/rt/Boot")?);
        let outcome = transactions.transact(universe, Trust::Boot, &|it, universe| it.initialize(universe, boot));
        outcome.map_err(|abort| Error::Boot(abort.reason))?;
        transactions.evaluator.properties.keep_boot_values();
        transactions.evaluator.properties.store_defaults(&mut transactions.evaluator.vm.store, universe);

        let (image_values, wanted) = Default::default();
        let mut snapshot = Snapshot { transactions, image_values, wanted, intern_table };
        universe.options.parts.clone().into_iter().for_each(|part| snapshot.include_part(universe, part));
        Ok(snapshot)
    }

    /// Sets the part's field, so that the code behind it becomes reachable.
    pub fn include_part(&mut self, universe: &mut Universe, part: Part) {
        let parts = universe.load(PARTS).expect("the runtime has the class");
        self.initialize(universe, parts);
        self.set_static(universe, PARTS, &part.field(), Const::Int(1));
    }

    /// Applies the user's options. [`Snapshot::take_errors`] reports what fails, here and in the next step.
    pub fn choose(&mut self, universe: &mut Universe, options: InitializationOptions) {
        let Evaluator { classes, properties, hazards, report, .. } = &mut self.transactions.evaluator;
        properties.variables = options.variables;
        (hazards.allowed, hazards.detects_directories) = (options.allowed, options.detects_directories);
        (report.traced_classes, report.traced_instances) = (options.traced_classes, options.traced_instances);
        for choice in options.choices.iter().filter(|choice| choice.time == Time::Run) {
            if universe.loaded(&choice.internal_name()).is_some_and(|class| classes.is_committed(class)) {
                universe.add_warning(format!("{choice} has no effect: the JDK cannot start without that class"));
            }
        }
        self.transactions.add_choices(universe, options.choices);
    }

    /// Initializes the classes that are named for build time. It follows the features' start, since their choices
    /// decide which of the libraries that these classes use are kept.
    pub fn initialize_named(&mut self, universe: &mut Universe) {
        self.transactions.initialize_named(universe);
        self.image_values.replace_objects(&mut self.transactions, universe);
    }

    /// Runs an ordinary transaction. If it needs a chosen class, that class is initialized and the transaction retried.
    fn transact<T>(&mut self, universe: &mut Universe, trust: Trust, work: Work<T>) -> Outcome<T> {
        loop {
            let outcome = self.transactions.transact(universe, trust, work);
            let Some(class) = outcome.as_ref().err().and_then(|it| self.transactions.awaited(it)) else {
                return outcome;
            };
            self.transactions.initialize_chosen(universe, &[class]);
            self.image_values.replace_objects(&mut self.transactions, universe);
        }
    }

    /// Initializes the class at build time if it is chosen, or if no program could tell the difference. Returns whether
    /// it is initialized. Only [`Snapshot::commit_proven`] can change that answer.
    pub fn initialize(&mut self, universe: &mut Universe, class: ClassId) -> bool {
        self.wanted.extend(self.transactions.evaluator.features.reachable.as_ref().and(Some(class)));
        if self.evaluator().classes.states[class] == State::Untried {
            _ = self.transact(universe, Trust::of(universe, class), &|it, universe| it.initialize(universe, class));
            self.image_values.replace_objects(&mut self.transactions, universe);
        }
        self.is_committed(class)
    }

    /// Retries the classes that were deferred for reading a field that turns out never to be `written`, and the classes
    /// that needed those. Returns the fields that are now assumed to be constant.
    pub fn commit_proven(
        &mut self,
        universe: &mut Universe,
        classes: &[ClassId],
        written: FxHashSet<FieldId>,
    ) -> Vec<FieldId> {
        self.transactions.evaluator.speculation.written_fields = Some(written);
        let mut is_progress = true;
        while std::mem::take(&mut is_progress) {
            for &class in classes {
                let Evaluator { classes, speculation, .. } = &mut self.transactions.evaluator;
                if speculation.reconsider(classes, class) && self.initialize(universe, class) {
                    is_progress = true;
                    self.transactions.evaluator.report.proven_late.insert(class);
                    // The mirror's field `initialized` has changed.
                    let mirror = self.mirror(universe, class);
                    self.store_mut().changes.objects.push(mirror);
                }
            }
        }
        std::mem::take(&mut self.transactions.evaluator.speculation).assumed_constant
    }

    /// Calls a method, with `caller` as the result of `Reflection.getCallerClass`. If the method throws or needs the
    /// run, nothing changes and the result is `None`.
    pub fn call(
        &mut self,
        universe: &mut Universe,
        method: MethodId,
        args: &[Const],
        caller: ClassId,
    ) -> Option<Option<Const>> {
        self.try_call(universe, method, args, caller).ok()
    }

    /// Like [`Snapshot::call`], but returns the reason for a failure.
    pub fn try_call(
        &mut self,
        universe: &mut Universe,
        method: MethodId,
        args: &[Const],
        caller: ClassId,
    ) -> Result<Option<Const>, Arc<str>> {
        let outcome = self.transact(universe, Trust::Library, &|evaluator, universe| {
            evaluator.caller = Some(caller);
            if universe[method].is_static() {
                evaluator.initialize(universe, universe[method].owner)?;
            }
            run(evaluator, universe, method, args)
        });
        outcome.map_err(|abort| abort.reason)
    }

    /// Calls a static method of `rimage.hosted.Hosted`. If that fails, it records an error about `subject`.
    pub fn call_hosted(
        &mut self,
        universe: &mut Universe,
        subject: &str,
        name: &str,
        args: &[Argument],
    ) -> Option<Const> {
        let result = calls::call_hosted(&mut self.transactions, universe, subject, name, args);
        self.image_values.replace_objects(&mut self.transactions, universe);
        result
    }

    /// What features are told about the analysis. From the first call on, they may no longer make choices.
    pub fn reachable(&mut self) -> &mut Reachable {
        self.transactions.evaluator.features.reachable.get_or_insert_default()
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.transactions.requests)
    }

    /// What has changed since the last call, sorted and without duplicates.
    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.store_mut().changes).sorted()
    }
}

/// Reading the values that the image holds. Each value passes through `Hazards::note`.
impl Snapshot {
    #[inline]
    fn evaluator(&self) -> &Evaluator {
        &self.transactions.evaluator
    }

    #[inline]
    fn store(&self) -> &Store {
        &self.transactions.evaluator.vm.store
    }

    pub fn class_of(&self, object: ObjId) -> ClassId {
        self.store().heap[object].class
    }

    pub fn length(&self, array: ObjId) -> u32 {
        self.store().heap[array].length
    }

    pub fn element(&self, array: ObjId, index: u32) -> Const {
        self.evaluator().hazards.note(self.store().heap.element(array, index))
    }

    /// The elements of a primitive array, little endian.
    pub fn array_bytes(&self, array: ObjId) -> &[u8] {
        self.store().heap.element_bytes(array)
    }

    /// The text of the object, if it is a `java.lang.String`. Unpaired surrogates become U+FFFD.
    pub fn text(&self, universe: &Universe, object: ObjId) -> Option<String> {
        self.store().text(universe, object)
    }

    /// The identity hash, if build-time code has asked for it.
    pub fn identity_hash(&self, object: ObjId) -> Option<u32> {
        Some(self.store().heap[object].hash).filter(|&hash| hash != 0)
    }

    /// Whether one of the application's initializers, or a chosen one, has allocated the object.
    pub fn is_programs_own(&self, object: ObjId) -> bool {
        self.store().heap[object].creator.is_some()
    }

    /// The class's mirror, if it has been allocated.
    pub fn mirror_of(&self, class: ClassId) -> Option<ObjId> {
        self.store().mirrors[class]
    }

    /// The class that the object represents, if it is a mirror.
    pub fn mirrored(&self, object: ObjId) -> Option<ClassId> {
        self.store().heap[object].mirrored
    }

    /// Computes the field's value if that is done lazily, or by a feature or a substitution.
    pub fn prepare_field(&mut self, universe: &mut Universe, object: ObjId, field: FieldId) {
        self.transactions.evaluator.fill(universe, Slot::Field(object, field));
        self.image_values.compute(&mut self.transactions, universe, Slot::Field(object, field), field);
    }

    /// Like [`Snapshot::prepare_field`], for a static field.
    pub fn prepare_static(&mut self, universe: &mut Universe, field: FieldId) {
        self.transactions.evaluator.fill(universe, Slot::Static(field));
        self.image_values.compute(&mut self.transactions, universe, Slot::Static(field), field);
    }

    fn image_value(&self, universe: &Universe, slot: Slot, field: FieldId) -> Const {
        let reset = universe[field].marks.has(Mark::Reset).then(|| Const::zero(universe[field].ty.storage.kind()));
        let replaced = self.image_values.computed(universe, slot, field).or(reset);
        self.evaluator().hazards.note(replaced.unwrap_or_else(|| self.store().read(universe, slot)))
    }

    /// What the image holds in a field. Call [`Snapshot::prepare_field`] first.
    pub fn field(&self, universe: &Universe, object: ObjId, field: FieldId) -> Const {
        if field == self.evaluator().mirrors.initialized {
            return Const::Int(self.mirrored(object).is_some_and(|class| self.is_committed(class)).into());
        }
        self.image_value(universe, Slot::Field(object, field), field)
    }

    pub fn named_field(&self, universe: &Universe, object: ObjId, name: &str) -> Const {
        self.field(universe, object, self.store().field_named(universe, object, name))
    }

    /// What the image holds in a static field. Call [`Snapshot::prepare_static`] first.
    pub fn static_value(&self, universe: &Universe, field: FieldId) -> Const {
        self.image_value(universe, Slot::Static(field), field)
    }

    /// The static fields that hold an object.
    pub fn static_objects(&self, universe: &Universe) -> impl Iterator<Item = (FieldId, ObjId)> {
        self.store().statics.keys().filter_map(|field| Some((field, self.static_value(universe, field).object()?)))
    }

    /// The one-element array that holds the static field, if `Unsafe` can access the field.
    pub fn static_cell(&self, field: FieldId) -> Option<ObjId> {
        self.store().cells[field]
    }

    pub fn is_static_cell(&self, object: ObjId) -> bool {
        self.store().heap[object].is_static_cell
    }
}

/// Creating and changing objects outside of any transaction. [`Snapshot::take_changes`] reports the stores.
impl Snapshot {
    fn store_mut(&mut self) -> &mut Store {
        &mut self.transactions.evaluator.vm.store
    }

    /// The interned string for a literal.
    pub fn string(&mut self, universe: &mut Universe, literal: StringId) -> ObjId {
        self.store_mut().string(universe, literal)
    }

    /// An interned string, or null.
    pub fn optional_text(&mut self, universe: &mut Universe, text: Option<&str>) -> Const {
        text.to_java(self.store_mut(), universe)
    }

    pub fn mirror(&mut self, universe: &mut Universe, class: ClassId) -> ObjId {
        self.store_mut().mirror(universe, class)
    }

    pub fn new_instance(&mut self, universe: &Universe, class: ClassId) -> ObjId {
        self.store_mut().heap.new_instance(universe, class)
    }

    pub fn make_cell(&mut self, universe: &mut Universe, field: FieldId) {
        self.store_mut().make_cell(universe, field);
    }

    /// Gives a static field's cell the value for the image, which may differ from the build's. No code may run after this.
    pub fn finish_cell(&mut self, universe: &Universe, field: FieldId) -> Option<ObjId> {
        let (cell, value) = (self.static_cell(field)?, self.static_value(universe, field));
        self.store_mut().heap.set_element(cell, 0, value);
        Some(cell)
    }

    pub fn new_bytes(&mut self, universe: &Universe, bytes: &[u8]) -> ObjId {
        self.store_mut().new_bytes(universe, bytes)
    }

    pub fn new_array(
        &mut self,
        universe: &mut Universe,
        component: &str,
        elements: impl IntoIterator<Item = Const>,
    ) -> Const {
        self.store_mut().new_array(universe, component, elements)
    }

    pub fn set_field(&mut self, universe: &Universe, object: ObjId, name: &str, value: Const) {
        self.store_mut().set_field(universe, object, name, value);
    }

    pub fn set_static(&mut self, universe: &mut Universe, class: &str, name: &str, value: Const) {
        self.store_mut().set_static(universe, class, name, value);
    }

    /// Completes the image once the analysis has `reached` all its objects. It stores the sorted table of the interned
    /// strings among them, for `String.intern`, and the tables of fixed system properties.
    pub fn fill_intern_table(&mut self, universe: &mut Universe, reached: &[ObjId]) {
        let Transactions { evaluator: Evaluator { vm, properties, .. }, kept, .. } = &mut self.transactions;
        let table = vm.store.new_array(universe, class!(String), vm.store.interned_among(universe, reached));
        vm.store.patch(universe, Slot::Static(self.intern_table), table);
        let kept = Vec::from_iter(
            reached.iter().copied().filter(|&it| kept.contains(it) && vm.store.heap[it].creator.is_some()),
        );
        properties.store_fixed(&mut vm.store, universe, &kept);
    }
}

/// Reflection data. `Reflector` documents the methods that only forward to it.
impl Snapshot {
    fn reflector<'a>(&'a mut self, universe: &'a mut Universe) -> Reflector<'a> {
        let Evaluator { vm, members, .. } = &mut self.transactions.evaluator;
        Reflector { store: &mut vm.store, universe, cache: members }
    }

    pub fn needs(&self, object: ObjId) -> Option<&Needs> {
        self.evaluator().members.needs.get(&object)
    }

    /// The member that a `Member` object describes.
    pub fn member_id(&self, object: ObjId) -> Option<MemberId> {
        self.evaluator().members.ids.get(&object).copied()
    }

    pub fn declaration(&mut self, universe: &Universe, class: ClassId) -> Arc<Declaration> {
        self.transactions.evaluator.members.declaration(universe, class)
    }

    pub fn members(&mut self, universe: &mut Universe, class: ClassId, kind: MemberKind) -> Arc<[Described]> {
        self.reflector(universe).members(class, kind)
    }

    pub fn member_list(
        &mut self,
        universe: &mut Universe,
        class: ClassId,
        kind: MemberKind,
        keep: impl Fn(&str) -> bool,
        is_whole: bool,
    ) -> ObjId {
        self.reflector(universe).member_list(class, kind, keep, is_whole)
    }

    pub fn packed_list(&mut self, universe: &mut Universe, class: ClassId, kind: MemberKind) -> ObjId {
        self.reflector(universe).packed_list(class, kind)
    }

    pub fn mirror_array(&mut self, universe: &mut Universe, classes: &[ClassId]) -> Const {
        self.reflector(universe).mirror_array(classes)
    }

    pub fn related_classes(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        self.reflector(universe).related_classes(class)
    }

    pub fn invoker(&mut self, universe: &mut Universe, invocation: Invocation) -> Const {
        self.reflector(universe).invoker(invocation)
    }

    pub fn grant(&mut self, universe: &mut Universe, id: MemberId) {
        self.reflector(universe).grant(id);
    }

    pub fn grant_special(&mut self, universe: &mut Universe, method: MethodId) {
        self.reflector(universe).grant_special(method);
    }

    pub fn proxy(&mut self, universe: &mut Universe, home: ProxyHome, interfaces: &[ClassId]) -> Option<ObjId> {
        self.reflector(universe).proxy(home, interfaces)
    }

    /// An array with a `ServiceProvider` for each name.
    pub fn providers(&mut self, universe: &mut Universe, service: ClassId, names: &[String]) -> Const {
        services::providers(&mut self.reflector(universe), service, names)
    }

    pub fn new_resource(
        &mut self,
        universe: &mut Universe,
        name: &str,
        at: Location,
        bytes: &[u8],
        is_folder: bool,
    ) -> ObjId {
        resources::new_resource(&mut self.reflector(universe), name, at, bytes, is_folder)
    }
}

/// Decisions, errors and reports.
impl Snapshot {
    pub fn is_committed(&self, class: ClassId) -> bool {
        self.evaluator().classes.is_committed(class)
    }

    /// Whether the analysis has asked for the class's initialization. This is recorded only if there are features.
    pub fn is_wanted(&self, class: ClassId) -> bool {
        self.wanted.contains(&class)
    }

    /// Why the class is initialized at run time, with the Java frames that led there on further lines.
    pub fn deferral(&self, class: ClassId) -> Option<&str> {
        self.evaluator().classes.deferral(class)
    }

    /// The decision for every class that was tried, in name order.
    pub fn decisions(&self, universe: &Universe) -> Vec<Decision> {
        let Evaluator { classes, report, .. } = self.evaluator();
        let mut decisions =
            Vec::from_iter(classes.states.keys().filter_map(|it| report.decision(classes, universe, it)));
        decisions.sort_by_key(|decision| &universe[decision.class].name);
        decisions
    }

    /// The frames that caused a traced class's initialization, if build-time code did.
    pub fn trigger(&self, class: ClassId) -> Option<&str> {
        self.evaluator().report.triggers.get(&class).map(String::as_str)
    }

    /// Counts the instances of the traced classes and their subclasses among `objects`, by class and stack trace.
    pub fn traced_instances(&self, universe: &Universe, objects: &[ObjId]) -> BTreeMap<(String, String), usize> {
        self.evaluator().report.count_instances(&self.evaluator().vm, universe, objects)
    }

    /// The errors for what the program can see of the snapshot but must not. It needs the result of the analysis.
    pub fn hazards(&self, is_written: impl Fn(FieldId) -> bool) -> Vec<String> {
        self.evaluator().hazards.errors(&self.evaluator().classes, is_written)
    }

    /// Whether a feature has chosen every class for build time.
    pub fn builds_everything(&self) -> bool {
        self.evaluator().classes.choices.covers_everything()
    }

    /// The errors of chosen initializers and features since the last call.
    pub fn take_errors(&mut self) -> Vec<String> {
        std::mem::take(&mut self.transactions.evaluator.errors)
    }

    pub fn add_error(&mut self, message: String) {
        self.transactions.evaluator.errors.push(message);
    }

    /// What chosen initializers and features have printed since the last call.
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.transactions.output)
    }
}
