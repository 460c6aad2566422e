//! The body of a vectorized loop, in a form that does not depend on the width of a vector.

use rimage_universe::Storage;
use smallvec::SmallVec;

use crate::Lanes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// The result of an earlier step.
    Step(usize),
    /// A scalar: an array, an index, the count of a shift, or what a splat spreads.
    Input(usize),
    /// What a reduction has accumulated in the earlier iterations.
    Sum(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub lanes: Lanes,
    pub storage: Storage,
    pub args: SmallVec<[Operand; 3]>,
}

/// A value that only accumulates, so that each lane can hold a part of it.
#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    /// What joins two parts.
    pub join: Lanes,
    pub storage: Storage,
    pub updated: Operand,
}

#[derive(Clone, Debug, Default)]
pub struct LaneSteps {
    /// How many iterations of the scalar loop a vector of [`Lanes::SIZE`] bytes holds.
    pub count: u32,
    pub steps: Vec<Step>,
    pub reductions: Vec<Reduction>,
}
