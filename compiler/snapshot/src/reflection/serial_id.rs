//! The default `serialVersionUID` (Java Object Serialization Specification, 4.6).
//!
//! The compiler computes it, so that an image needs neither the members of each serializable class nor SHA-1.

use rimage_universe::{ClassId, Declaration, DeclaredMember, Flags, Shape, Universe};
use sha1::{Digest, Sha1};

const CLASS_FLAGS: u16 = Flags::PUBLIC.0 | Flags::FINAL.0 | Flags::INTERFACE.0 | Flags::ABSTRACT.0;
const FIELD_FLAGS: u16 = 0x00df;
/// These include `strictfp`, but not `bridge` and `varargs`.
const METHOD_FLAGS: u16 = 0x0d3f;

/// `modifiers` is the result of `Class.getModifiers`.
pub fn default_id(universe: &Universe, class: ClassId, declaration: &Declaration, modifiers: u16) -> i64 {
    let mut stream = Stream(Sha1::new());
    let is_constructor = |member: &&DeclaredMember| &*member.name == "<init>";
    let methods = || declaration.methods.iter().filter(|method| !method.name.starts_with('<'));
    stream.text(&universe.java_name(class));
    let is_empty_interface = universe[class].shape == Shape::Interface && methods().next().is_none();
    stream.flags(modifiers & CLASS_FLAGS & if is_empty_interface { !Flags::ABSTRACT.0 } else { !0 });
    if !matches!(universe[class].shape, Shape::Array { .. }) {
        let mut interfaces: Vec<String> =
            universe[class].interfaces.iter().map(|&interface| universe.java_name(interface)).collect();
        interfaces.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
        interfaces.iter().for_each(|name| stream.text(name));
    }
    let is_hidden =
        |field: &&DeclaredMember| field.flags.has(Flags::PRIVATE) && field.flags.has(Flags::STATIC | Flags::TRANSIENT);
    for field in sorted(declaration.fields.iter().filter(|field| !is_hidden(field))) {
        stream.member(&field.name, field.flags.0 & FIELD_FLAGS, &field.descriptor);
    }
    if declaration.methods.iter().any(|method| &*method.name == "<clinit>") {
        stream.member("<clinit>", Flags::STATIC.0, "()V");
    }
    for method in sorted(declaration.methods.iter().filter(is_constructor)).into_iter().chain(sorted(methods())) {
        if !method.flags.has(Flags::PRIVATE) {
            stream.member(&method.name, method.flags.0 & METHOD_FLAGS, &method.descriptor.replace('/', "."));
        }
    }
    let digest = stream.0.finalize();
    i64::from_le_bytes(std::array::from_fn(|index| digest[index]))
}

fn sorted<'a>(members: impl Iterator<Item = &'a DeclaredMember>) -> Vec<&'a DeclaredMember> {
    let mut members: Vec<&DeclaredMember> = members.collect();
    members
        .sort_by_key(|member| [&member.name, &member.descriptor].map(|text| text.encode_utf16().collect::<Vec<u16>>()));
    members
}

/// Hashes what a `DataOutputStream` would write.
struct Stream(Sha1);

impl Stream {
    fn text(&mut self, text: &str) {
        let bytes = cesu8::to_java_cesu8(text);
        self.0.update((bytes.len() as u16).to_be_bytes());
        self.0.update(bytes);
    }

    fn flags(&mut self, flags: u16) {
        self.0.update(u32::from(flags).to_be_bytes());
    }

    fn member(&mut self, name: &str, flags: u16, descriptor: &str) {
        self.text(name);
        self.flags(flags);
        self.text(descriptor);
    }
}
