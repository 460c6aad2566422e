//! What a leak check reports.

use rimage_universe::{ClassId, FieldId};

/// Why the image must not hold an object or a value.
pub struct Fault {
    /// A description that completes the sentence "the image heap would hold ...".
    pub what: String,
    pub remedy: Remedy,
    /// If this is set, the fault matters only if the program writes this field.
    pub if_written: Option<FieldId>,
}

/// What the user can do, besides initializing the class that holds the object at run time.
pub enum Remedy {
    None,
    /// Allow the object, under this name or under the name of its static field.
    Allow(Option<String>),
    /// Choose this class for build time as well.
    Choose(ClassId),
}

impl Fault {
    pub fn new(what: impl Into<String>, remedy: Remedy) -> Fault {
        Fault { what: what.into(), remedy, if_written: None }
    }
}
