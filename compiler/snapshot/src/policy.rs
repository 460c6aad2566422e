//! How far each class's initializer is trusted to run at build time.

use rimage_eval::Budget;
use rimage_rules::Policy;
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
    /// A class of the JDK whose policy lets it read system properties. Those that it reads become fixed in the image.
    FixedProperties,
    /// The JDK, the runtime and lambdas. Their initializers may do anything that does not depend on the run.
    Library,
    /// This class of the application. Its initializer must also obey the rules of `speculation`.
    Application(ClassId),
}

impl Trust {
    pub fn of(universe: &Universe, class: ClassId) -> Trust {
        let declared = &universe[class];
        match declared.origin {
            Origin::Application if !declared.is_hidden => Trust::Application(class),
            _ if universe.has_policy(class, Policy::FixedProperties) => Trust::FixedProperties,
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
            Trust::Application(_) => Budget { steps: 100_000_000, bytes: 4 << 20 },
            Trust::Boot | Trust::FixedProperties | Trust::Library => Budget { steps: 50_000_000, bytes: 64 << 20 },
        }
    }
}
