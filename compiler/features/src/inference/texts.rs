//! Takes evidence from the words in the application's string constants, annotations and resources.

use rimage_analysis::Access;
use rimage_ir::{Const, ObjId};
use rimage_universe::{AnnotationConstant, ClassId, Flags};

use super::evidence::Evidence;
use super::flow::is_application;
use super::resources::ProtocolSign;
use super::{Inference, names};
use crate::registry::Registry;
use crate::resources::{RESOURCE, contents_of};

/// A binary resource up to this size may be an index of plug-ins. A larger one is taken for data.
const MAX_BINARY_INDEX: usize = 256 << 10;

/// Whose a text is.
#[derive(Clone, Copy, PartialEq)]
enum Author {
    /// It is a string constant or a resource of the program's own, and so may be a template or a script.
    Program,
    LibraryResource,
    /// It is a string constant of this class.
    LibraryConstant(ClassId),
}

impl Inference {
    /// Takes the class's string constants as evidence, and includes the resources beside it.
    pub(super) fn class_used(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        let universe = access.universe();
        let has_file = !universe[class].is_hidden && !universe.is_invoker(class);
        if is_application(universe, class) && has_file && self.used.insert(class) {
            self.grants.want_if_own(universe, class);
            let author = if self.grants.roles.is_own(universe, class) {
                Author::Program
            } else {
                Author::LibraryConstant(class)
            };
            let mut texts = universe.string_constants(class);
            if author == Author::Program {
                let (universe, snapshot) = access.parts();
                let text = |it: &_| if let AnnotationConstant::Text(text) = it { Some(text.to_string()) } else { None };
                texts.extend(snapshot.declaration(universe, class).constants.values().filter_map(text));
            }
            if texts.iter().any(|text| text.split([',', ' ']).any(|word| word == "jar")) {
                self.resources.note_protocols(registry, access, class, ProtocolSign::NamesJar);
            }
            for text in &texts {
                self.text_held(registry, access, text, author);
                self.names.pieces.add_path(&mut self.grants, access, text);
            }
            self.resources.class_used(registry, access, class);
        }
    }

    pub(super) fn object_reached(&mut self, registry: &mut Registry, access: &mut Access, object: ObjId) {
        self.flow.object_reached(access, object);
        let (universe, snapshot) = (access.universe(), access.snapshot());
        if let Some(class) = snapshot.mirrored(object).filter(|&it| universe[it].flags.has(Flags::ANNOTATION)) {
            self.grants.proxies.add_annotation(class);
        }
        if *universe[snapshot.class_of(object)].name == *RESOURCE
            && let Const::Int(entry) = snapshot.named_field(universe, object, "entry")
            && let Some(bytes) = contents_of(access, object)
        {
            let is_own = self.grants.roles.own_entries.contains(&(entry as usize));
            let author = if is_own { Author::Program } else { Author::LibraryResource };
            if !bytes.contains(&0) {
                self.text_held(registry, access, &String::from_utf8_lossy(&bytes), author);
            } else if bytes.len() <= MAX_BINARY_INDEX && !self.grants.is_sparing {
                // A name in such a file usually follows its length, whose last byte may look like a letter.
                let text = String::from_utf8_lossy(&bytes);
                let words = names::words(&text)
                    .filter(|word| word.contains('.'))
                    .flat_map(|it| [Some(it), it.get(1..)])
                    .flatten();
                let classes = words.filter_map(|word| names::class_named(&registry.files, word));
                classes.for_each(|name| self.names.add_candidate(&mut self.grants, access, name));
            }
        }
    }

    fn text_held(&mut self, registry: &mut Registry, access: &mut Access, text: &str, author: Author) {
        let is_sparing = self.grants.is_sparing;
        for word in names::words(text).filter(|_| author == Author::Program || !is_sparing) {
            let is_qualified = word.rsplit_once('.').is_some_and(|(_, simple)| simple.starts_with(char::is_uppercase));
            let class = (is_qualified || author == Author::Program)
                .then(|| names::class_named(&registry.files, word))
                .flatten();
            if let Author::LibraryConstant(holder) = author {
                // A library's code names many classes of the JDK only to compare names, so those must reach a lookup.
                class.into_iter().for_each(|name| self.names.add_constant(&mut self.grants, access, holder, name));
            } else if let Some(name) = class.or(is_qualified.then(|| word.replace('.', "/"))) {
                self.names.add_candidate(&mut self.grants, access, name);
            }
            let evidence = match author {
                Author::Program => Evidence::Word,
                Author::LibraryResource => Evidence::LibraryWord,
                Author::LibraryConstant(_) if word == text => Evidence::LibraryConstant,
                Author::LibraryConstant(_) => continue,
            };
            for part in word.split(['.', '$']) {
                self.grants.add_evidence(evidence(part.to_owned()));
                (author == Author::Program).then(|| self.grants.add_evidence(Evidence::Property(camel_case(part))));
            }
        }
    }
}

/// Template languages let `first_name` stand for `firstName`.
fn camel_case(word: &str) -> String {
    let mut parts = word.split('_');
    let first = parts.next().unwrap_or_default().chars();
    let capitalized =
        |part: &str| Vec::from_iter(part.chars().take(1).flat_map(char::to_uppercase).chain(part.chars().skip(1)));
    first.chain(parts.flat_map(capitalized)).collect()
}
