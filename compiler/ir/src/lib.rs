//! The SSA form that every stage reads.
