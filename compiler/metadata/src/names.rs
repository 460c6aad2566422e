//! Converts the type names in metadata to the JVM's internal form.

/// Converts `a.B[]` or `[La.B;` to `[La/B;`.
pub fn internal(name: &str) -> String {
    let element = name.trim().trim_end_matches("[]");
    let dimensions = (name.trim().len() - element.len()) / 2;
    let element = element.replace('.', "/");
    let descriptor = match element.as_str() {
        _ if dimensions == 0 || element.starts_with('[') => element,
        "boolean" => "Z".to_owned(),
        "long" => "J".to_owned(),
        "byte" | "char" | "short" | "int" | "float" | "double" => element[..1].to_uppercase(),
        _ => format!("L{element};"),
    };
    "[".repeat(dimensions) + &descriptor
}
