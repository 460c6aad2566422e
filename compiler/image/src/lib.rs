//! The object file and its link.
