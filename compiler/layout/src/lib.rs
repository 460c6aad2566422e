//! Type numbers, dispatch tables and image heap addresses.
