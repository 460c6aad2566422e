//! What a build tells its user: errors and warnings about the program, and the reports that were asked for.

pub mod contents;
pub mod diagnostics;
pub mod finalizers;
mod inference;
pub mod initialization;
pub mod linkage;
pub mod log4j;
pub mod sbom;
pub mod size_report;
