//! Whole-program optimization.
