//! Packs lists of members, in about a fifth of the space of their objects.
//!
//! A packed list is a string and an array of mirrors. For each member the string holds, one number to a character: the
//! modifiers' high and low bytes; the name and the generic signature, each after its length; and the indices of the
//! types and of the exceptions, each after their count. The last type is the field's, or the method's result. In a
//! signature, the character 1 and an index stand for the name of a class.
//! Two arrays beside the string hold the invokers and the offsets of the members that can be used.
//! `rimage.rt.reflect.MemberList` unpacks the string when the program first asks for the list.

use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, DeclaredMember, INVOKER};

use super::members::{MEMBER, MemberKind, Reflector};

#[derive(Clone)]
pub struct Packed {
    text: Const,
    types: Const,
    /// By position in the list. The entry of a member that is not packed is a placeholder.
    is_packed: Vec<bool>,
}

impl Reflector<'_> {
    /// A whole `MemberList`, with the members as they are now. It has objects only for those that cannot be packed.
    pub fn packed_list(&mut self, class: ClassId, kind: MemberKind) -> ObjId {
        let members = self.members(class, kind);
        if members.is_empty() {
            return self.member_list(class, kind, |_| true, true);
        }
        let packed = self.cache.packed.get(&(class, kind)).cloned().unwrap_or_else(|| self.pack(class, kind));
        let [specials, cells, invokers, offsets] = ["special", "cell", "invoker", "offset"].map(|name| {
            Vec::from_iter(members.iter().map(|it| self.store.named_field(self.universe, it.object, name)))
        });
        let is_packed = |at: usize| packed.is_packed[at] && specials[at].is_zero() && cells[at].is_zero();
        let object = |at: usize| if is_packed(at) { Const::Null } else { Const::Object(members[at].object) };
        let fields = [
            ("members", self.trimmed_array(MEMBER, (0..members.len()).map(object).collect())),
            ("invokers", self.trimmed_array(INVOKER, invokers)),
            ("offsets", self.trimmed_array("int", offsets)),
            ("packed", packed.text),
            ("types", packed.types),
        ];
        self.object("rimage/rt/reflect/MemberList", &fields)
    }

    /// An array without the zeros at its end, or null if that leaves nothing.
    fn trimmed_array(&mut self, component: &str, mut elements: Vec<Const>) -> Const {
        let Some(last) = elements.iter().rposition(|element| !element.is_zero()) else { return Const::Null };
        elements.truncate(last + 1);
        self.array(component, elements)
    }

    fn pack(&mut self, class: ClassId, kind: MemberKind) -> Packed {
        let (declaration, mut text, mut types, mut is_packed) =
            (self.declaration(class), String::new(), Vec::new(), Vec::new());
        for member in self.members(class, kind).iter() {
            let entry = self.entry(declaration.member(kind == MemberKind::Field, member.index), &mut types);
            is_packed.push(entry.is_some());
            text.push_str(entry.as_deref().unwrap_or("\0\0\0\0\0\0"));
        }
        let packed = Packed { text: self.value(&*text), types: self.mirror_array(&types), is_packed };
        self.cache.packed.insert((class, kind), packed.clone());
        packed
    }

    /// `None` if the member has attributes that the format lacks, or names a class that cannot be loaded.
    fn entry(&mut self, member: &DeclaredMember, types: &mut Vec<ClassId>) -> Option<String> {
        let it = &member.attributes;
        let annotations = [&it.annotations, &it.type_annotations, &it.parameter_annotations, &it.annotation_default];
        if annotations.iter().any(|attribute| attribute.is_some()) || it.parameters.is_some() {
            return None;
        }
        let number = |number: usize| char::from_u32(u16::try_from(number).ok()?.into());
        let mut index_of = |class: ClassId| {
            let index = types.iter().position(|&known| known == class).unwrap_or(types.len());
            types.extend((index == types.len()).then_some(class));
            number(index)
        };
        // The JDK finds the classes in a signature by their names, so the image must hold them too.
        let signature = it.signature.as_ref().and_then(|it| it.signature.as_deref()).unwrap_or_default();
        let mut substitutions = Vec::new();
        for name in it.signature.iter().flat_map(|signature| &signature.mentions) {
            substitutions.extend(self.universe.load(name).ok().and_then(&mut index_of).map(|index| (name, index)));
        }
        let signature = abbreviate(signature, &substitutions);
        let mut entry = String::from_iter(member.flags.0.to_be_bytes().map(char::from));
        for text in [&*member.name, &signature] {
            entry.push(number(text.encode_utf16().count())?);
            entry.push_str(text);
        }
        let exceptions = it.exceptions.iter().map(|name| self.universe.load(name).ok()).collect::<Option<_>>()?;
        for classes in [self.universe.load_descriptor(&member.descriptor).ok()?, exceptions] {
            entry.push(number(classes.len())?);
            entry.push_str(&classes.into_iter().map(&mut index_of).collect::<Option<String>>()?);
        }
        Some(entry)
    }
}

/// Replaces each of these names by its index, where the name ends a part of the signature.
fn abbreviate(signature: &str, indices: &[(&String, char)]) -> String {
    let abbreviate_part = |part: &str| {
        let (text, end) = part.split_at(part.trim_end_matches([';', '<']).len());
        let found = indices.iter().find_map(|(name, index)| Some((text.strip_suffix(&***name)?, index)));
        found.map_or(part.to_owned(), |(start, index)| format!("{start}\u{1}{index}{end}"))
    };
    signature.split_inclusive([';', '<']).map(abbreviate_part).collect()
}
