//! The two ways to fail: an [`Error`] stops the build, and a [`LinkError`] is thrown by the program where it occurs.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A misuse of GraalVM's interface to C.
    #[error("{0}")]
    NativeInterface(String),
    #[error(transparent)]
    ClassPath(#[from] rimage_classpath::Error),
    #[error("{file} is not a valid class file: {cause}\n  fix: compile it again, or replace the jar")]
    CorruptClass { file: String, cause: String },
    #[error(
        "{file} has class file version {major} (Java {release}), but rimage reads versions up to 69 (Java 25)\n  \
         fix: compile it with `javac --release 25`",
        release = major - 44
    )]
    ClassTooNew { file: String, major: u16 },
    #[error("the substitution {substitution} cannot be applied: {cause}")]
    Substitution { substitution: String, cause: String },
    #[error("{file} names {selector}, which JDK {version} does not have")]
    MissingTarget { file: &'static str, selector: String, version: String },
    #[error("the Java half of the runtime lacks {0}")]
    IncompleteRuntime(String),
    #[error(
        "the main class {name} is not on the class path ({class_path})\n  fix: check its name and package, and -cp"
    )]
    MissingMainClass { name: String, class_path: String },
    #[error("the main class {name} cannot be started: {cause}")]
    BadMainClass { name: String, cause: String },
}

macro_rules! failures {
    ($($variant:ident = $thrower:literal $class:literal,)*) => {
        /// The kind of exception that a [`LinkError`] throws.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Failure { $($variant,)* }

        impl Failure {
            pub const ALL: &[Failure] = &[$(Failure::$variant,)*];

            /// The method of `rimage.rt.Throw` that throws this kind of exception.
            pub(crate) fn thrower_name(self) -> &'static str {
                match self { $(Failure::$variant => $thrower,)* }
            }

            fn label(self) -> &'static str {
                match self { $(Failure::$variant => $class,)* }
            }
        }
    };
}

failures! {
    NoClassDefFound = "noClassDefFound" "NoClassDefFoundError",
    NoSuchField = "noSuchField" "NoSuchFieldError",
    NoSuchMethod = "noSuchMethod" "NoSuchMethodError",
    IllegalAccess = "illegalAccess" "IllegalAccessError",
    IncompatibleClassChange = "incompatibleClassChange" "IncompatibleClassChangeError",
    AbstractMethod = "abstractMethod" "AbstractMethodError",
    Instantiation = "instantiation" "InstantiationError",
    UnsatisfiedLink = "unsatisfiedLink" "UnsatisfiedLinkError",
    Verify = "verify" "VerifyError",
    ClassFormat = "classFormat" "ClassFormatError",
    ClassCircularity = "classCircularity" "ClassCircularityError",
    BootstrapMethod = "bootstrapMethod" "BootstrapMethodError",
    WrongMethodType = "wrongMethodType" "WrongMethodTypeException",
    UnsupportedOperation = "unsupportedOperation" "UnsupportedOperationException",
    UnsupportedFeature = "unsupportedFeature" "unsupported feature",
}

impl Failure {
    pub(crate) fn because(self, message: impl Into<String>) -> LinkError {
        LinkError { failure: self, message: message.into() }
    }
}

/// A failure to load or link, with HotSpot's message where programs are likely to print it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", failure.label())]
pub struct LinkError {
    pub failure: Failure,
    pub message: String,
}

pub(crate) type Linked<T> = Result<T, LinkError>;

impl From<rimage_classfile::Malformed> for LinkError {
    fn from(descriptor: rimage_classfile::Malformed) -> LinkError {
        Failure::ClassFormat.because(descriptor.to_string())
    }
}
