//! Folding and inlining ahead of the analysis.
