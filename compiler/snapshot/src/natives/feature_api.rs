//! The native methods of `rimage.hosted`, through which users' features query the analysis and make requests.

use std::collections::BTreeSet;

use rimage_eval::{Call, Outcome, abort};
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, MethodId, Origin};
use rustc_hash::FxHashSet;

use crate::initialization::choices::{Choice, Source, Time};
use crate::reflection::members::Members;
use crate::reflection::natives::reflector;

/// Something that build-time code has asked the compiler to do.
pub enum Request {
    /// The text of a `reachability-metadata.json`.
    Metadata(String),
    Resource {
        name: String,
        contents: Vec<u8>,
    },
    Choice(Choice),
    Property(String, String),
    /// The internal name of a service's provider that must stay out of the image.
    ExcludedProvider(String),
}

/// The results of the analysis so far, as features see them. They only grow.
#[derive(Default)]
pub struct Reachable {
    pub classes: BTreeSet<ClassId>,
    pub methods: FxHashSet<MethodId>,
    pub fields: FxHashSet<FieldId>,
    pub objects: Vec<ObjId>,
}

#[derive(Default)]
pub struct FeatureApi {
    /// The requests of the current attempt. They take effect only if it commits.
    pub requests: Vec<Request>,
    /// `None` until features have been told that the analysis begins.
    pub reachable: Option<Reachable>,
    /// Whether a feature has registered an object replacer.
    pub has_replacers: bool,
}

impl FeatureApi {
    /// The choices among the current attempt's requests.
    pub fn choices(&self) -> impl Iterator<Item = &Choice> {
        self.requests
            .iter()
            .filter_map(|request| if let Request::Choice(choice) = request { Some(choice) } else { None })
    }

    pub fn answer(&mut self, call: &mut Call, name: &str, members: &mut Members) -> Outcome<Const> {
        match name {
            "addMetadata" => self.requests.push(Request::Metadata(call.text(0)?)),
            "addProperty" => self.requests.push(Request::Property(call.text(0)?, call.text(1)?)),
            "addExcludedProvider" => self.requests.push(Request::ExcludedProvider(call.text(0)?.replace('.', "/"))),
            "addContents" => {
                let Some(array) = call.args[1].object() else { return abort("a resource's contents are null") };
                let contents = call.vm.store.heap.element_bytes(array).to_vec();
                self.requests.push(Request::Resource { name: call.text(0)?, contents });
            }
            "addChoice" if self.reachable.is_some() => {
                return abort("it chooses a class's initialization, which it may do only before the analysis");
            }
            "addChoice" => {
                let caller =
                    call.vm.stack.classes(call.universe).find(|&it| call.universe[it].origin == Origin::Application);
                let source = Source::Code(caller.map_or("a feature".into(), |class| call.universe.java_name(class)));
                let time = if call.args[1].is_zero() { Time::Run } else { Time::Build };
                self.requests.push(Request::Choice(Choice { name: call.text(0)?, time, source }));
            }
            "enableReplacers" => self.has_replacers = true,
            "enableTransformer" => {
                let field = call.universe.declared_field(call.class(0)?, &call.text(1)?);
                field.into_iter().for_each(|field| call.universe.mark_transformed(field));
            }
            _ => return self.reachable.as_ref().unwrap_or(&Reachable::default()).query(call, name, members),
        }
        Ok(Const::Null)
    }
}

impl Reachable {
    fn query(&self, call: &mut Call, name: &str, members: &mut Members) -> Outcome<Const> {
        let universe = &*call.universe;
        Ok(match name {
            "hasClass" => call.value(self.classes.contains(&call.class(0)?)),
            "hasMember" => {
                let (owner, name) = (call.class(0)?, call.text(1)?);
                // A field has no descriptor.
                call.value(match call.text(2) {
                    Ok(descriptor) => {
                        universe.declared_method(owner, &name, &descriptor).is_some_and(|it| self.methods.contains(&it))
                    }
                    Err(_) => universe.declared_field(owner, &name).is_some_and(|it| self.fields.contains(&it)),
                })
            }
            "subtypes" => {
                let base = call.class(0)?;
                let mut subtypes =
                    Vec::from_iter(self.classes.iter().copied().filter(|&it| universe.is_subtype(it, base)));
                subtypes.sort_by_key(|&class| &universe[class].name);
                reflector(call, members).mirror_array(&subtypes)
            }
            "instances" => {
                let (class, heap) = (call.class(0)?, &call.vm.store.heap);
                let instances = self.objects.iter().copied().filter(|&it| universe.is_subtype(heap[it].class, class));
                call.array(class!(Object), Vec::from_iter(instances.skip(call.number(1) as usize)))
            }
            _ => return call.unsupported(),
        })
    }
}
