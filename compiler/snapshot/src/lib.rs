//! Builds the snapshot: the state of the Java program before `main`. It boots the JDK and runs class initializers in
//! the interpreter of `rimage-eval`.
//!
//! A *chosen* class is one that the user, a jar or a feature has asked to initialize at build time. Any other class is
//! tried speculatively, and is *deferred* to run time if its initializer aborts.
//!
//! Invariants:
//! - Java code runs only inside a transaction, which either commits or leaves no trace.
//! - That code sees nothing of the build machine, unless it runs for a chosen class or a feature.
//!
//! Each module depends only on those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `policy` | How far each initializer is trusted |
//! | `properties` | The system properties of build-time code, and which of them are fixed in the image |
//! | `reflection` | The objects that describe classes, members, modules, resources and services |
//! | `initialization` | The state of each class, the user's choices, and the rules for speculation |
//! | `sandbox` | The build machine, as chosen initializers see it |
//! | `natives` | The other native methods through which the runtime's Java code calls the compiler |
//! | `leaks` | Finds what chosen initializers have left behind that an image must not contain |
//! | `evaluator` | Connects all of the above to the interpreter |
//! | `transactions` | Begins, commits, rolls back and retries runs of the evaluator |
//! | `user_features` | Calls users' features, and applies their changes to the image's values |
//! | `snapshot` | The interface for the other stages |
//! | `conditions` | Evaluates the conditions of libraries' substitutions |

mod conditions;
mod evaluator;
mod initialization;
mod leaks;
mod natives;
mod policy;
mod properties;
mod reflection;
mod sandbox;
mod snapshot;
mod transactions;
mod user_features;

pub use conditions::Judge;
pub use initialization::choices::{Choice, Source, Time};
pub use initialization::report::{Decision, Kind};
pub use natives::build_options::BootOptions;
pub use natives::feature_api::{Reachable, Request};
pub use reflection::members::{Described, MemberId, MemberKind, Needs, string_hash};
pub use reflection::services::{provider_names, service_file};
pub use rimage_eval::Changes;
pub use snapshot::{Error, InitializationOptions, Snapshot};
pub use user_features::calls::Argument;
