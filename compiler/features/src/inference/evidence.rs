//! The grounds on which inference takes up a member or a class.

/// A reason to believe that the program uses a member or a class.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Evidence {
    /// The text reaches a lookup as the name of a member.
    Name(String),
    /// The program picks methods by this prefix of their names.
    Prefix(String),
    /// The word is in one of the program's own texts.
    Word(String),
    /// The word is in a resource of a library. That says nothing about the JDK's members.
    LibraryWord(String),
    /// The word is a whole string constant of a library. That counts for fields, which cost no code.
    LibraryConstant(String),
    /// The program asks for the annotation with this internal name.
    Annotation(String),
    /// The program's own code or data has a type of this package of the JDK.
    Package(String),
}

/// Why inference first took up a class.
#[derive(Clone, Copy, Debug)]
pub enum Why {
    Own,
    Literal,
    Instance,
    Named,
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
            Why::Annotated => "a member has an annotation that the program asks for",
            Why::MemberType => "a member or an annotation of an inferred class names it",
        })
    }
}

impl Evidence {
    /// Whether it may well be a coincidence.
    pub fn is_weak(&self) -> bool {
        !matches!(self, Evidence::Name(_) | Evidence::Annotation(_))
    }

    pub fn package_of(class: &str) -> Evidence {
        Evidence::Package(class.rsplit_once('/').map_or("", |(package, _)| package).to_owned())
    }
}
