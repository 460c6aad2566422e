//! Target specs.
