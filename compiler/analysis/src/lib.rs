//! Finds the closed world: the methods, classes, fields and snapshot objects that a run can reach.
//!
//! Every parameter, result and field has one [`state::State`], which only grows. The analysis proceeds in rounds:
//!
//! 1. The bodies of newly reached methods are simplified, which may run class initializers.
//! 2. Workers evaluate each method whose inputs have grown. An evaluation is a pure function of the shared
//!    [`flows::Flows`], and skips the branches and the calls that the states rule out.
//! 3. One thread applies the workers' findings in a fixed order, and scans the snapshot through the fields that are
//!    read.
//!
//! At each fixed point, a [`Feature`] may add what the program finds by name. Once nothing more is added, the result is
//! used to prove more initializers safe. Finally, each body is reduced to the code that its last evaluation found live.

mod evaluate;
mod feature;
mod flows;
mod heap;
mod program;
mod proofs;
mod reasons;
mod solver;
mod state;
mod strengthen;

use rimage_snapshot::Snapshot;
use rimage_universe::Universe;

pub use feature::{Access, Feature, Reached, View};
pub use program::{CallSite, Likely, Open, Program, World};
pub use reasons::{Reason, Reasons};

pub struct Analysis {
    pub program: Program,
    pub reasons: Reasons,
    /// The snapshot's objects that the program can reach.
    pub objects: Vec<rimage_ir::ObjId>,
    /// Has the bodies as they were before the analysis.
    pub simplifier: rimage_simplify::Simplifier,
}

/// Runs the analysis. The universe's main class or entry points must be set. Returns `None` if the feature abandons it.
pub fn analyze(
    universe: &mut Universe,
    snapshot: &mut Snapshot,
    mut feature: Option<&mut dyn Feature>,
) -> Option<Analysis> {
    let mut solver = solver::Solver::new(universe, snapshot);
    let mut announcer = feature::Announcer::default();
    let mut settle = |solver: &mut solver::Solver, feature: &mut Option<&mut dyn Feature>| {
        solver.solve();
        while let Some(feature) = feature {
            let before = solver.extent();
            let news = announcer.news(solver);
            feature.extend(&mut Access(solver), news).continue_value()?;
            solver.solve();
            if solver.extent() == before {
                break;
            }
        }
        Some(())
    };
    if solver.universe.options.is_open {
        solver.solve();
        solver.note_first_receivers();
    }
    settle(&mut solver, &mut feature)?;
    if feature.as_mut().is_some_and(|feature| feature.conclude(&mut Access(&mut solver))) {
        settle(&mut solver, &mut feature)?;
    }
    if !solver.universe.options.is_open && solver.commit_proven() {
        settle(&mut solver, &mut feature)?;
        solver.check_never_written();
    }
    if let Some(feature) = feature {
        feature.finish(&mut Access(&mut solver));
    }
    Some(solver.finish())
}
