//! System properties and environment variables for chosen initializers, with a record of what they have read.

use std::collections::BTreeMap;

use rimage_eval::{Call, Outcome, Stack, Store, Vm};
use rimage_ir::Const;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Origin, Universe};
use rustc_hash::FxHashSet;

use crate::initialization::choices::Source;
use crate::initialization::classes::Classes;
use crate::properties::{Properties, Reader, machine_property};

/// When code reads the whole environment, shorter values are not tracked, because they occur in other text by chance.
const MIN_UNNAMED_VALUE: usize = 8;

/// These properties are treated as secrets of the build machine, unless the build was given a value for them.
const PRIVATE: [&str; 4] = ["java.home", "user.home", "user.dir", "user.name"];
const IMAGE_CODE: &str = "org.graalvm.nativeimage.imagecode";
/// Features read this property to learn which release of GraalVM's API they can use.
const VENDOR_VERSION: (&str, &str) = ("org.graalvm.vendorversion", "rimage, in place of GraalVM CE 25");

/// A private fact about the build machine that build-time code has learned, and that must not end up in the image.
#[derive(Clone)]
pub struct Disclosure {
    /// The name of a property or of an environment variable.
    pub name: String,
    pub value: String,
}

#[derive(Default)]
pub struct Environment {
    pub disclosed: Vec<Disclosure>,
    /// The properties that the application has read, each with the classes of the frames between the read and the
    /// chosen initializer.
    reads: Vec<(String, Reader, Vec<ClassId>)>,
}

impl Environment {
    fn disclose(&mut self, name: &str, value: &str) {
        if !self.disclosed.iter().any(|known| known.name == name) {
            self.disclosed.push(Disclosure { name: name.into(), value: value.into() });
        }
    }

    /// Implements the native methods of `rimage.rt.Builder` that read properties and variables. The strings that they
    /// return count as allocated by the caller, so the leak checks examine them.
    pub fn answer(
        &mut self,
        call: &mut Call,
        name: &str,
        properties: &Properties,
        classes: &Classes,
    ) -> Outcome<Const> {
        let own = std::env::vars_os().map(|(name, value)| (name.display().to_string(), value.display().to_string()));
        // A framework keeps the whole environment as a source of its configuration.
        let own = own.filter(|_| !classes.choices.covers_everything());
        let variables = || BTreeMap::from_iter(own.chain(properties.variables.clone()));
        let pairs = match name {
            "property" => return self.property(call, properties, classes),
            "variable" => {
                let name = call.text(0)?;
                let Some(value) = variables().remove(&name) else { return Ok(Const::Null) };
                self.disclose(&name, &value);
                return call.new_string(&value);
            }
            "properties" => {
                let version = (VENDOR_VERSION.0.into(), VENDOR_VERSION.1.into());
                properties.values.clone().into_iter().chain([version]).collect()
            }
            _ => {
                let all = variables();
                all.iter().filter(|it| it.1.len() >= MIN_UNNAMED_VALUE).for_each(|it| self.disclose(it.0, it.1));
                all
            }
        };
        let texts = pairs.iter().flat_map(|(key, value)| [key, value]).map(|text| call.new_string(text));
        texts.collect::<Outcome<Vec<_>>>().map(|texts| call.array(class!(String), texts))
    }

    pub fn working_directory(&mut self, call: &mut Call) -> Outcome<Const> {
        let folder = machine_property("user.dir").unwrap_or_default();
        self.disclose("user.dir", &folder);
        call.vm.write_native(call.args[0], format!("{folder}\0").as_bytes()).map(Const::Long)
    }

    fn property(&mut self, call: &mut Call, properties: &Properties, classes: &Classes) -> Outcome<Const> {
        let key = call.text(0)?;
        if key == IMAGE_CODE {
            return Ok(call.value("buildtime"));
        } else if key == VENDOR_VERSION.0 {
            return call.new_string(VENDOR_VERSION.1);
        }
        let given = properties.values.get(&key).cloned();
        // A framework's libraries store these facts without need. The JDK's file systems must have the true ones.
        let is_for_jdk =
            || call.vm.stack.classes(call.universe).any(|it| &*call.universe[it].name == class!(StaticProperty));
        if given.is_none() && PRIVATE.contains(&&*key) && classes.choices.covers_everything() && !is_for_jdk() {
            return Ok(call.value(if key == "user.dir" { "." } else { "?" }));
        }
        let home = (key == "java.home").then(|| call.universe.class_path().jdk().home().display().to_string());
        let of_machine = home.or_else(|| machine_property(&key)).filter(|_| given.is_none());
        match of_machine.as_ref().filter(|_| PRIVATE.contains(&&*key)) {
            Some(value) => self.disclose(&key, value),
            None => self.note_read(&call.vm.stack, call.universe, classes, key),
        }
        given.or(of_machine).map_or(Ok(Const::Null), |value| call.new_string(&value))
    }

    /// Called when a method of the object that `System.getProperties` returns is about to access its entries.
    /// A lookup fixes one property. Listing the entries fixes none: Clojure's runtime lists them while it starts.
    pub fn note_access(&mut self, vm: &Vm, universe: &Universe, properties: &Properties, classes: &Classes) {
        const LOOKUPS: [&str; 7] = ["compute", "containsKey", "get", "merge", "putIfAbsent", "remove", "replace"];
        let (method, args) = vm.stack.innermost().expect("a field is read in a frame");
        if !universe[method].params.is_empty() && LOOKUPS.iter().any(|it| universe[method].name.starts_with(it)) {
            let is_fixed = |key: &String| {
                ![IMAGE_CODE, VENDOR_VERSION.0].contains(&&**key)
                    && (!PRIVATE.contains(&&**key) || properties.values.contains_key(key))
            };
            let key = args[1].object().and_then(|key| vm.store.text(universe, key)).filter(is_fixed);
            key.into_iter().for_each(|key| self.note_read(&vm.stack, universe, classes, key));
        }
    }

    /// Records the read if it is made by the application's code, directly for a chosen initializer.
    fn note_read(&mut self, stack: &Stack, universe: &Universe, classes: &Classes, key: String) {
        const GETTERS: [&str; 5] = [class!(System), class!(Properties), class!(Boolean), class!(Integer), class!(Long)];
        let is_getter =
            |&it: &ClassId| universe[it].origin == Origin::Runtime || GETTERS.contains(&&*universe[it].name);
        let mut readers = stack.classes(universe).skip_while(is_getter).peekable();
        if !classes.choices.covers_everything()
            && readers.peek().is_some_and(|&it| universe[it].origin == Origin::Application || classes.is_chosen(it))
            && let Some(verdict) = classes.running_chosen().and_then(|class| classes.choices.for_build_time(class))
        {
            let reader = if verdict.choice.source == Source::CommandLine {
                Reader::ChosenByUser
            } else {
                Reader::ChosenByLibrary
            };
            self.reads.push((key, reader, readers.take_while(|&class| !classes.is_chosen(class)).collect()));
        }
    }

    /// Fixes the properties that the attempt has read. A property stays free if it was read on behalf of a library
    /// whose state is undone, because that library reads it again at run time.
    pub fn fix_properties(
        &mut self,
        properties: &mut Properties,
        store: &Store,
        classes: &Classes,
        universe: &Universe,
    ) {
        let written = store.log.written_statics().map(|field| universe[field].owner);
        let undone = FxHashSet::from_iter(written.chain(classes.attempt.transient.iter().copied()));
        let reads_again = |class: &ClassId| undone.contains(class) && universe[*class].origin == Origin::Application;
        let fixed = self.reads.drain(..).filter(|(.., between)| !between.iter().any(reads_again));
        properties.pending.extend(fixed.map(|(key, reader, _)| (key, reader)));
    }
}
