//! How far each class's initializer is trusted to run at build time.

use rimage_eval::Budget;
use rimage_universe::{ClassId, Origin, Universe};

/// A chosen initializer gets its steps in slices of this size.
pub const STEPS_PER_SLICE: u64 = 30_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trust {
    /// The boot of the JDK. It may access run-dependent fields, because it gives them their initial values.
    #[default]
    Boot,
    /// An initializer that the user has chosen for build time, and all the code that it calls.
    Chosen,
    /// A listed class of the JDK, which may read system properties. Those that it reads become fixed in the image.
    FixedProperties,
    /// The JDK, the runtime and lambdas. Their initializers may do anything that does not depend on the run.
    Library,
    /// This class of the application. Its initializer must also obey the rules of `speculation`.
    Application(ClassId),
}

/// Classes that read only tuning properties, and that too many programs need for those to be worth a look-up at
/// every start. A run that changes such a property fails. An entry covers the class's nested classes.
const WITH_FIXED_PROPERTIES: &[&str] = &[
    "java/lang/Integer",
    "java/lang/ScopedValue",
    "java/lang/ThreadLocal",
    "java/lang/invoke/MethodHandles",
    "java/util/Currency",
    "java/util/Locale",
    "java/util/ResourceBundle",
    "java/util/Tripwire",
    "java/util/stream/Tripwire",
    "jdk/internal/util/random/RandomSupport",
    "jdk/internal/vm/Continuation",
    "sun/misc/Unsafe",
    "sun/nio/cs/GB18030",
    "sun/nio/fs/MacOSXFileSystem",
    "sun/security/util/Debug",
    "sun/util/locale/BaseLocale",
    "sun/util/locale/provider/LocaleProviderAdapter",
    "sun/util/locale/provider/LocaleResources",
];

/// Whether the initializer expands the tables of a charset, which an image holds in less space as they are.
pub fn expands_tables(universe: &Universe, class: ClassId) -> bool {
    let name = universe[class].name.strip_prefix("sun/nio/cs/").unwrap_or_default();
    let is_coder =
        name.ends_with("coder") && ["EUC_TW$", "GB18030$", "HKSCS$", "_0213$"].iter().any(|part| name.contains(part));
    name.ends_with("Holder") || is_coder
}

/// The name of the top-level class that a class of the JDK is nested in.
pub fn outermost(name: &str) -> &str {
    name.split_once('$').map_or(name, |(outermost, _)| outermost)
}

impl Trust {
    pub fn of(universe: &Universe, class: ClassId) -> Trust {
        let declared = &universe[class];

        match declared.origin {
            Origin::Application if !declared.is_hidden => Trust::Application(class),
            Origin::Jdk { .. } if WITH_FIXED_PROPERTIES.contains(&outermost(&declared.name)) => Trust::FixedProperties,
            _ => Trust::Library,
        }
    }

    /// Whether this level also applies to nested initializers, and permits the use of run-dependent state.
    #[inline]
    pub fn is_privileged(self) -> bool {
        matches!(self, Trust::Boot | Trust::Chosen)
    }

    /// The application class whose initializer is running speculatively.
    #[inline]
    pub fn speculating(self) -> Option<ClassId> {
        if let Trust::Application(class) = self { Some(class) } else { None }
    }

    pub fn budget(self) -> Budget {
        match self {
            Trust::Chosen => Budget { steps: STEPS_PER_SLICE, bytes: 4 << 30 },
            Trust::Application(_) => Budget { steps: 3_000_000, bytes: 4 << 20 },
            Trust::Boot | Trust::FixedProperties | Trust::Library => Budget { steps: 50_000_000, bytes: 64 << 20 },
        }
    }
}
