//! The grounds on which inference takes up a member or a class.

use rimage_rules::Part;
use rimage_universe::ClassId;

/// A reason to believe that the program uses a member or a class.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Evidence {
    /// The text reaches a lookup as the name of a member.
    Name(String),
    /// A lookup on an unknown class asks for a field by this constant.
    FieldLookup(String),
    /// The program picks methods by this prefix of their names.
    Prefix(String),
    /// The word is in one of the program's own texts.
    Word(String),
    /// The same, as the name of a property of any object that the program can hold.
    Property(String),
    /// The word is in a resource of a library. That says nothing about the JDK's members.
    LibraryWord(String),
    /// The word is a whole string constant of a library. That counts for fields, which cost no code.
    LibraryConstant(String),
    /// The program asks for the annotation with this internal name.
    Annotation(String),
    /// The program's own code or data has a type of this package of the JDK.
    Package(String),
    /// The image has this optional part of the JDK.
    Part(Part),
    /// The program introspects beans, and the application makes instances of this class of the JDK or of a subclass.
    Bean(ClassId),
    /// The class or a subclass has instances.
    Instance(ClassId),
}

/// How much a member may cost on the strength of some evidence.
#[derive(Clone, Copy, PartialEq)]
pub enum Strength {
    /// A few methods.
    Faint,
    /// As for a guess, and no optional part that the image lacks.
    Hunch,
    /// Anything but a module of the JDK that the program shows no sign of using.
    Guess,
    Firm,
}

impl Strength {
    /// Once inference has granted this many members, it grants no more methods on such evidence. That bounds what a
    /// search costs that has lost its way in a large library.
    pub fn budget(self) -> usize {
        match self {
            Strength::Faint | Strength::Hunch => 12_000,
            Strength::Guess => 24_000,
            Strength::Firm => usize::MAX,
        }
    }
}

/// Why inference first took up a class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Why {
    Own,
    Literal,
    Instance,
    Named,
    Plugin,
    Annotated,
    MemberType,
}

impl std::fmt::Display for Why {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Why::Own => "it is one of the program's own classes",
            Why::Literal => "its class literal reaches a lookup",
            Why::Instance => "an instance of it reaches a lookup",
            Why::Named => "a text names it, and the program looks up classes by name",
            Why::Plugin => "objects of classes that are found by name are cast to one of its supertypes",
            Why::Annotated => "a member has an annotation that the program asks for",
            Why::MemberType => "a member or an annotation of an inferred class names it",
        })
    }
}

impl Evidence {
    pub fn strength(&self) -> Strength {
        match self {
            Evidence::Name(_) | Evidence::FieldLookup(_) | Evidence::Annotation(_) => Strength::Firm,
            // A name of several words is seldom there by chance.
            Evidence::Property(name) if name.contains(char::is_uppercase) => Strength::Hunch,
            Evidence::Property(_) | Evidence::Bean(_) => Strength::Faint,
            _ => Strength::Guess,
        }
    }

    pub fn package_of(class: &str) -> Evidence {
        Evidence::Package(class.rsplit_once('/').map_or("", |(package, _)| package).to_owned())
    }
}
