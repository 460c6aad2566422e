//! The native methods through which the runtime's Java code calls the compiler. Their Java declarations document them.

pub mod build_options;
pub mod builder;
pub mod feature_api;
pub mod security_settings;
