//! Class files and resources by name.
