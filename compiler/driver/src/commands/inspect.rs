//! `rimage inspect`, which shows what the bytes of a finished executable are spent on.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::json;

/// The number of rows in each table, not counting the last row, which sums up the rest.
const LINES: usize = 20;

/// A name, a size in bytes and, for a type, the number of its objects.
type Row = (String, u64, u64);

pub fn inspect(image: &Path, as_json: bool) -> Result<Vec<String>> {
    let target = crate::commands::exec::target_of(image)?.name;
    let bytes = fs::read(image).with_context(|| format!("cannot read {}", image.display()))?;
    let found = rimage_image::inspect(&bytes).with_context(|| {
        format!("{} is damaged, or another version of rimage built it\n  fix: build it again", image.display())
    })?;
    let (size, java) = (bytes.len() as u64, found.code_by_package.values().sum::<u64>());
    let package = |name: String| if name.is_empty() { "(unnamed package)".into() } else { name };
    let packages = found.code_by_package.into_iter().map(|(name, bytes)| (package(name), bytes, 0));
    let packages = sorted(packages.chain([("(native runtime)".into(), found.code_size - java, 0)]));
    let types = sorted(found.heap_by_type.into_iter().map(|(name, row)| (name, row.0, row.1)));
    let mut parts = vec![
        ("code".to_owned(), found.code_size, 0),
        ("image heap".into(), found.heap_size, 0),
        ("tables of calls, and constants".into(), found.constants_size, 0),
        ("tables of types, and static fields".into(), found.tables_size, 0),
    ];
    parts.push(("headers, symbols and the rest".into(), size.saturating_sub(parts.iter().map(|it| it.1).sum()), 0));

    if as_json {
        let list = |rows: &[Row]| Vec::from_iter(rows.iter().map(|row| json!({ "name": row.0, "bytes": row.1 })));
        let types = Vec::from_iter(types.iter().map(|row| json!({ "name": row.0, "bytes": row.1, "objects": row.2 })));
        let all =
            json!({ "target": target, "size": size, "parts": list(&parts), "code": list(&packages), "heap": types });
        return Ok(vec![format!("{all:#}")]);
    }
    let mut lines = vec![format!("{} is {} for {target}", image.display(), DecimalBytes(size))];
    lines.extend(table("Parts:", &parts));
    lines.extend(table("Code by package, estimated from its calls:", &packages));
    lines.extend(table("Image heap by type:", &types));
    Ok(lines)
}

fn sorted(rows: impl Iterator<Item = Row>) -> Vec<Row> {
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|row| std::cmp::Reverse(row.1));
    rows
}

fn table(title: &str, rows: &[Row]) -> Vec<String> {
    let (shown, rest) = rows.split_at(rows.len().min(LINES));
    let others = (format!("{} others", rest.len()), rest.iter().map(|it| it.1).sum(), rest.iter().map(|it| it.2).sum());
    let line = |(name, bytes, objects): &Row| {
        let objects = if *objects == 0 { String::new() } else { format!("{:>11}", HumanCount(*objects).to_string()) };
        // The names come from the file, so control characters are replaced before they reach a terminal.
        format!("{:>12}{objects}  {}", DecimalBytes(*bytes).to_string(), name.replace(char::is_control, "?"))
    };
    let rows = shown.iter().chain((!rest.is_empty()).then_some(&others)).map(line);
    [String::new(), title.into()].into_iter().chain(rows).collect()
}
