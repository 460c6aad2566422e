//! The optional reports on class initialization and on the image heap.

use std::fmt::Write;

use indicatif::{DecimalBytes, HumanCount};
use rimage_ir::ObjId;
use rimage_layout::Usage;
use rimage_snapshot::{Decision, InitializationOptions, Kind, Snapshot};
use rimage_universe::Universe;

/// The number of rows in each table of the heap, not counting the last row, which sums up the rest.
const HEAP_LINES: usize = 20;

pub fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::BuildTime => "BUILD_TIME",
        Kind::RunTime => "RUN_TIME",
        Kind::Rerun => "RERUN",
    }
}

/// Writes the report with the columns that `native-image` uses. If a class is deferred to run time, its reason ends
/// with the stack frame of the operation that caused this.
pub fn initialization_csv(universe: &Universe, snapshot: &Snapshot) -> String {
    // A spreadsheet would take a cell that starts with one of these characters for a formula.
    let cell = |text: &str| {
        let text = if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() };
        if text.contains([',', '"', '\r', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
    };
    let mut csv = String::from("Class Name,Initialization Kind,Reason for Initialization\n");
    for Decision { class, kind, reason } in snapshot.decisions(universe) {
        let mut lines = reason.lines().map(str::trim);
        let cause = lines.next().unwrap_or_default();
        let location = lines.find(|frame| !frame.starts_with("at rimage.rt.")).map(|frame| format!(" ({frame})"));
        let reason = format!("{cause}{}", location.unwrap_or_default());
        _ = writeln!(csv, "{},{},{}", cell(&universe.java_name(class)), kind_name(kind), cell(&reason));
    }
    csv
}

pub fn traces(universe: &Universe, snapshot: &Snapshot, options: &InitializationOptions, objects: &[ObjId]) -> String {
    let mut text = String::new();
    let decisions = if options.traced_classes.is_empty() { Vec::new() } else { snapshot.decisions(universe) };
    for name in &options.traced_classes {
        let Some(decision) = decisions.iter().find(|decision| universe.java_name(decision.class) == *name) else {
            _ = writeln!(text, "{name} is never initialized");
            continue;
        };
        _ = writeln!(text, "{name} is {}: {}", kind_name(decision.kind), decision.reason);
        if let Some(trace) = snapshot.trigger(decision.class) {
            _ = writeln!(text, "  its initialization at build time was caused:{trace}");
        }
    }
    if !options.traced_instances.is_empty() {
        let instances = snapshot.traced_instances(universe, objects);
        if instances.is_empty() {
            _ = writeln!(text, "the image heap holds no {}", options.traced_instances.join(" and no "));
        }
        for ((class, trace), count) in instances {
            let origin = if trace.is_empty() { " by the builder itself".into() } else { format!(":{trace}") };
            _ = writeln!(text, "the image heap holds {count} of {class}, made{origin}");
        }
    }
    text
}

pub fn heap(usage: &Usage) -> String {
    let mut text = String::new();
    for (title, rows) in [("type", &usage.by_type), ("the static field that reaches them", &usage.by_root)] {
        _ = writeln!(text, "Objects of the image heap, by {title}:");
        let (shown, rest) = rows.split_at(rows.len().min(HEAP_LINES));
        let others = format!("{} others", rest.len());
        let sum = rest.iter().fold((0, 0), |sum, row| (sum.0 + row.bytes, sum.1 + row.objects));
        let lines = shown.iter().map(|row| (&row.name, (row.bytes, row.objects)));
        for (name, (bytes, objects)) in lines.chain((!rest.is_empty()).then_some((&others, sum))) {
            _ = writeln!(
                text,
                "{:>12} {:>11}  {name}",
                DecimalBytes(bytes).to_string(),
                HumanCount(objects).to_string()
            );
        }
    }
    text
}
