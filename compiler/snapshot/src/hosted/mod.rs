//! Runs users' features and libraries' conditions, through the Java package `rimage.hosted`, with the privileges of a
//! chosen initializer.

mod values;

use std::collections::BTreeSet;

use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Conditions, FieldId, MethodId, Universe};
use rustc_hash::FxHashSet;

pub use values::Values;

use crate::Snapshot;
use crate::choices::{Choice, Time};
use crate::hooks::{Hook, text};
use crate::transaction::defer;

const HOSTED: &str = "rimage/hosted/Hosted";

/// What build-time code has asked for.
pub enum Request {
    /// The text of a `reachability-metadata.json`.
    Metadata(String),
    Resource {
        name: String,
        contents: Vec<u8>,
    },
    Choice(Choice),
    Property(String, String),
}

impl Request {
    pub(crate) fn choice(&self) -> Option<&Choice> {
        if let Request::Choice(choice) = self { Some(choice) } else { None }
    }
}

/// What features are told of the analysis. It only grows.
#[derive(Default)]
pub struct Reachable {
    pub classes: BTreeSet<ClassId>,
    pub methods: FxHashSet<MethodId>,
    pub fields: FxHashSet<FieldId>,
    pub objects: Vec<ObjId>,
}

/// An argument of a call into Java.
pub enum Argument<'a> {
    Text(&'a str),
    Texts(&'a [String]),
    Value(Const),
}

pub fn hook(class: &str, name: &str) -> Option<Hook> {
    Some(match (class.strip_prefix("rimage/hosted/")?, name) {
        ("Requests", "addMetadata") => |snapshot, universe, args| {
            snapshot.host.requests.push(Request::Metadata(text(snapshot, universe, args[0])?));
            Ok(None)
        },
        ("Requests", "addContents") => |snapshot, universe, args| {
            let Some(array) = args[1].object() else { return defer("a resource's contents are null") };
            let (name, contents) = (text(snapshot, universe, args[0])?, snapshot.array_bytes(array).to_vec());
            snapshot.host.requests.push(Request::Resource { name, contents });
            Ok(None)
        },
        ("Requests", "addChoice") => |snapshot, universe, args| {
            if snapshot.reachable.is_some() {
                return defer("it chooses a class's initialization, which it may do only before the analysis");
            }
            let owners = snapshot.positions().into_iter().map(|position| universe[position.0].owner);
            let caller = owners.into_iter().find(|&it| universe[it].origin == rimage_universe::Origin::Application);
            let source = caller.map_or("a feature".into(), |class| universe.java_name(class));
            let time = if args[1].is_zero() { Time::Run } else { Time::Build };
            let choice = Choice { name: text(snapshot, universe, args[0])?, time, source };
            snapshot.host.requests.push(Request::Choice(choice));
            Ok(None)
        },
        ("Requests", "addProperty") => |snapshot, universe, args| {
            let (key, value) = (text(snapshot, universe, args[0])?, text(snapshot, universe, args[1])?);
            snapshot.host.requests.push(Request::Property(key, value));
            Ok(None)
        },
        ("Session", "enableReplacers") => |snapshot, _, _| {
            snapshot.values.has_replacers = true;
            Ok(None)
        },
        ("Session", "enableTransformer") => |snapshot, universe, args| {
            let field = universe.declared_field(snapshot.class_for(args[0])?, &text(snapshot, universe, args[1])?);
            field.into_iter().for_each(|field| universe.mark_transformed(field));
            Ok(None)
        },
        ("Reachable", "hasClass") => |snapshot, _, args| {
            let class = snapshot.class_for(args[0])?;
            Ok(Some(Const::Int(snapshot.reachable.as_ref().is_some_and(|it| it.classes.contains(&class)).into())))
        },
        ("Reachable", "hasMember") => |snapshot, universe, args| {
            let (owner, name) = (snapshot.class_for(args[0])?, text(snapshot, universe, args[1])?);
            let has = |reachable: &Reachable| match text(snapshot, universe, args[2]) {
                Ok(descriptor) => universe
                    .declared_method(owner, &name, &descriptor)
                    .is_some_and(|it| reachable.methods.contains(&it)),
                Err(_) => universe.declared_field(owner, &name).is_some_and(|it| reachable.fields.contains(&it)),
            };
            Ok(Some(Const::Int(snapshot.reachable.as_ref().is_some_and(has).into())))
        },
        ("Reachable", "subtypes") => |snapshot, universe, args| {
            let base = snapshot.class_for(args[0])?;
            let all = snapshot.reachable.iter().flat_map(|reachable| &reachable.classes).copied();
            let mut subtypes: Vec<ClassId> = all.filter(|&class| universe.is_subtype(class, base)).collect();
            subtypes.sort_by(|&a, &b| universe[a].name.cmp(&universe[b].name));
            Ok(Some(snapshot.mirror_array(universe, &subtypes)))
        },
        ("Reachable", "instances") => |snapshot, universe, args| {
            let (class, Const::Int(skipped)) = (snapshot.class_for(args[0])?, args[1]) else {
                panic!("a count is an int")
            };
            let all = snapshot.reachable.iter().flat_map(|reachable| &reachable.objects).copied();
            let instances = all.filter(|&object| universe.is_subtype(snapshot.class_of(object), class));
            let instances: Vec<Const> = instances.skip(skipped as usize).map(Const::Object).collect();
            Ok(Some(snapshot.new_array(universe, class!(Object), instances)))
        },
        _ => return None,
    })
}

impl Snapshot {
    /// Calls a static method of `rimage.hosted.Hosted`. On a failure it gives `None`, and notes an error about `subject`.
    pub fn call_hosted(
        &mut self,
        universe: &mut Universe,
        subject: &str,
        name: &str,
        arguments: &[Argument],
    ) -> Option<Const> {
        if !self.errors.is_empty() {
            return None;
        }
        let class = universe.load(HOSTED).unwrap_or_else(|error| panic!("the runtime lacks {HOSTED}: {error}"));
        let method = universe[class].methods.iter().copied().find(|&method| *universe[method].name == *name);
        let method = method.unwrap_or_else(|| panic!("{HOSTED} lacks {name}"));
        let mut args = Vec::new();
        for argument in arguments {
            args.push(match *argument {
                Argument::Text(text) => self.optional_text(universe, Some(text)),
                Argument::Value(value) => value,
                Argument::Texts(texts) => {
                    let strings: Vec<Const> =
                        texts.iter().map(|text| self.optional_text(universe, Some(text))).collect();
                    self.new_array(universe, class!(String), strings)
                }
            });
        }
        let outcome = self.run_privileged(universe, &|snapshot, universe| {
            snapshot.ensure_initialized(universe, class)?;
            // What the call allocates counts as made by this class.
            snapshot.transaction.initializing.push(class);
            snapshot.run(universe, method, &args)
        });
        match outcome {
            Ok(result) => {
                self.grant_requests(universe);
                Some(result.unwrap_or(Const::Null))
            }
            Err(failure) => {
                self.errors.push(format!("{subject} failed at build time: {}{}", failure.cause, failure.trace));
                None
            }
        }
    }

    /// Carries out the requests that concern the snapshot, and leaves the others for [`Snapshot::take_requests`].
    pub(crate) fn grant_requests(&mut self, universe: &mut Universe) {
        let mut choices = Vec::new();
        for request in std::mem::take(&mut self.requests) {
            match request {
                Request::Choice(choice) => choices.push(choice),
                Request::Property(key, value) => self.give_property(universe, key, value),
                other => self.requests.push(other),
            }
        }
        if !choices.is_empty() {
            self.add_choices(universe, choices);
        }
        self.replace_objects(universe);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// From the first call on, the analysis counts as begun.
    pub fn reachable(&mut self) -> &mut Reachable {
        self.reachable.get_or_insert_default()
    }
}

/// A throwaway universe, in which the conditions of libraries' substitutions run.
pub struct Judge<'a> {
    pub universe: &'a mut Universe,
    pub snapshot: Snapshot,
}

impl Judge<'_> {
    fn mirror(&mut self, name: &str) -> Result<Argument<'static>, String> {
        let class = self
            .universe
            .load(name)
            .map_err(|error| format!("a substitution names a class that is missing: {error}"))?;
        Ok(Argument::Value(Const::Object(self.snapshot.mirror(self.universe, class))))
    }

    fn ask(&mut self, class: &str, method: &str, arguments: &[Argument]) -> Result<Const, String> {
        let subject = format!("{}, which a substitution names,", class.replace('/', "."));
        self.snapshot
            .call_hosted(self.universe, &subject, method, arguments)
            .ok_or_else(|| self.snapshot.take_errors().concat())
    }
}

impl Conditions for Judge<'_> {
    type Error = String;

    fn holds(&mut self, condition: &str, target: &str, is_of_member: bool) -> Result<bool, String> {
        let (target, flag) = (target.replace('/', "."), Argument::Value(Const::Int(is_of_member.into())));
        let arguments = [self.mirror(condition)?, Argument::Text(&target), flag];
        Ok(!self.ask(condition, "holds", &arguments)?.is_zero())
    }

    fn target_name(&mut self, provider: &str, substitution: &str) -> Result<String, String> {
        let arguments = [self.mirror(provider)?, self.mirror(substitution)?];
        let name = self.ask(provider, "targetName", &arguments)?.object();
        name.and_then(|name| self.snapshot.text(self.universe, name)).ok_or_else(|| format!("{provider} gives no name"))
    }
}
