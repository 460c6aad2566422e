//! Runs users' features, and applies the changes that they make to the values in the image.

pub mod calls;
pub mod image_values;
