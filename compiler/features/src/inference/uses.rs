//! What an unresolved lookup may do with the classes that reach it.

use rimage_snapshot::MemberKind;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Uses: u64 {
        /// The program lists the fields, or looks one up by a name that is not constant. The next two are alike.
        const FIELDS = 1;
        const METHODS = 1 << 1;
        const CONSTRUCTORS = 1 << 2;
        /// The program looks up members by constant names.
        const NAMED_MEMBERS = 1 << 3;
        const PROXY = 1 << 4;
        const ALLOCATION = 1 << 5;
        /// The program finds the class by its name, or initializes it.
        const INITIALIZATION = 1 << 6;
        /// The program lists the nested classes, the nest or the permitted subclasses.
        const RELATED = 1 << 7;
        /// Only of a text: it becomes the name of a member.
        const MEMBER_NAME = 1 << 8;
        /// Only of a text: it becomes the name of a resource.
        const RESOURCE_NAME = 1 << 9;
        /// Not a use: the program names the class, by a literal, a text or an annotation, and does not only have
        /// instances.
        const NAMED = 1 << 10;
        /// The program looks for public methods as a script engine does, with `getMethods` or a name from the run.
        const PUBLIC_METHODS = 1 << 11;
        /// The program instantiates the types that the class's methods take or return.
        const SIGNATURE_TYPES = 1 << 12;
        /// Not a use: the search asks whether the class can be one that is found by name.
        const ORIGIN = 1 << 13;
        /// Only of a text: a method of the JDK may join it with others.
        const PIECE = 1 << 14;
        /// Not uses either: a bit for each library that looks up fields or methods, which tells whose lookup it is.
        const REFLECTORS = 0xffff << 16;
        /// Likewise, a bit for each call that makes a proxy.
        const PROXY_CALLS = 0xffff << 32;

        const MEMBERS = Self::FIELDS.bits() | Self::METHODS.bits() | Self::CONSTRUCTORS.bits();
        /// What a program goes on to do with the types of the members that it has found.
        const TRANSITIVE = Self::MEMBERS.bits() | Self::NAMED_MEMBERS.bits() | Self::ALLOCATION.bits()
            | Self::RELATED.bits() | Self::SIGNATURE_TYPES.bits() | Self::REFLECTORS.bits();
    }
}

pub const KINDS: [MemberKind; 3] = [MemberKind::Field, MemberKind::Method, MemberKind::Constructor];

impl Uses {
    /// The last bit stands for all further libraries.
    pub fn of_reflector(index: usize) -> Uses {
        Uses::from_bits_retain(1 << (16 + index.min(15)))
    }

    /// The last bit stands for all further calls.
    pub fn of_proxy_call(index: usize) -> Uses {
        Uses::PROXY | Uses::from_bits_retain(1 << (32 + index.min(15)))
    }

    pub fn of_kind(kind: MemberKind) -> Uses {
        match kind {
            MemberKind::Field => Uses::FIELDS,
            MemberKind::Method => Uses::METHODS,
            MemberKind::Constructor => Uses::CONSTRUCTORS,
        }
    }

    /// Adds `more`, and returns the part of it that is new.
    pub fn grow(&mut self, more: Uses) -> Uses {
        let new = more - *self;
        *self |= more;
        new
    }
}

/// What the program does with a value that stands for a class, or that holds such values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Demand {
    /// The value is a mirror, a generic type or an instance of the class.
    pub of_class: Uses,
    /// The value is a text that becomes all or part of a name.
    pub of_name: Uses,
}

impl Demand {
    pub fn class(uses: Uses) -> Demand {
        Demand { of_class: uses, of_name: Uses::empty() }
    }

    pub fn name(uses: Uses) -> Demand {
        Demand { of_class: Uses::empty(), of_name: uses }
    }

    pub fn is_empty(self) -> bool {
        self == Demand::default()
    }

    /// Adds `more`, and returns the part of it that is new.
    pub fn grow(&mut self, more: Demand) -> Demand {
        Demand { of_class: self.of_class.grow(more.of_class), of_name: self.of_name.grow(more.of_name) }
    }
}
