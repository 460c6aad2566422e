//! Reports which programs passed on which targets: as a table for people, and as JUnit XML for CI services.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::BytesText;

/// One program on one target, at one level of optimization.
pub struct Cell {
    pub program: String,
    pub target: String,
    pub level: String,
    pub time: Duration,
    pub failure: Option<String>,
}

/// A row for each program. A cell lists the levels that ran, and marks those that failed.
pub fn table(cells: &[Cell]) -> String {
    let targets: BTreeSet<&str> = cells.iter().map(|cell| cell.target.as_str()).collect();
    let mut rows: BTreeMap<&str, BTreeMap<&str, BTreeSet<String>>> = BTreeMap::new();
    for cell in cells {
        let verdict = format!("{} {}", cell.level, if cell.failure.is_some() { "FAILED" } else { "ok" });
        rows.entry(&cell.program).or_default().entry(&cell.target).or_default().insert(verdict);
    }
    let width = rows.keys().map(|program| program.len()).max().unwrap_or_default();
    let line = |head: &str, text: &dyn Fn(&str) -> String| {
        let columns: String =
            targets.iter().map(|&target| format!("  {:1$}", text(target), target.len().max(19))).collect();
        format!("{head:width$}{}\n", columns.trim_end())
    };
    let body = rows.iter().map(|(program, row)| {
        line(program, &|target| row.get(target).map_or("-".into(), |it| Vec::from_iter(it.iter().cloned()).join(", ")))
    });
    [line("", &str::to_owned)].into_iter().chain(body).collect()
}

/// A test suite for each target.
pub fn junit_xml(cells: &[Cell]) -> Vec<u8> {
    let targets: BTreeSet<&str> = cells.iter().map(|cell| cell.target.as_str()).collect();
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    let suites = writer.create_element("testsuites").write_inner_content(|writer| {
        targets.iter().try_for_each(|&target| {
            let cases: Vec<_> = cells.iter().filter(|cell| cell.target == target).collect();
            let (tests, failures) = (cases.len(), cases.iter().filter(|cell| cell.failure.is_some()).count());
            let attributes = [("name", target), ("tests", &tests.to_string()), ("failures", &failures.to_string())];
            let suite = writer.create_element("testsuite").with_attributes(attributes);
            suite.write_inner_content(|writer| cases.iter().try_for_each(|cell| write_case(writer, cell))).map(drop)
        })
    });
    suites.expect("a vector takes any bytes");
    writer.into_inner()
}

fn write_case(writer: &mut Writer<Vec<u8>>, cell: &Cell) -> std::io::Result<()> {
    let (name, time) = (format!("{}/{}", cell.program, cell.level), format!("{:.3}", cell.time.as_secs_f64()));
    let case = writer.create_element("testcase");
    let case = case.with_attributes([("classname", &*cell.target), ("name", &name), ("time", &time)]);
    let Some(failure) = &cell.failure else { return case.write_empty().map(drop) };
    // XML has no way to write most control characters.
    let text =
        failure.replace(|c: char| c.is_control() && !"\n\t".contains(c) || "\u{fffe}\u{ffff}".contains(c), "\u{fffd}");
    case.write_inner_content(|writer| {
        writer.create_element("failure").write_text_content(BytesText::new(&text)).map(drop)
    })
    .map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_shows_in_both_reports_and_its_message_stays_text() {
        let cell = |target: &str, failure: Option<&str>| Cell {
            program: "language/Finally".into(),
            target: target.into(),
            level: "O2".into(),
            time: Duration::from_millis(1500),
            failure: failure.map(Into::into),
        };
        let cells = [cell("arm", None), cell("x86", Some("</failure> & \0"))];
        let table = table(&cells);
        let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
        assert_eq!(rows, [vec!["arm", "x86"], vec!["language/Finally", "O2", "ok", "O2", "FAILED"]]);
        let xml = String::from_utf8(junit_xml(&cells)).unwrap();
        assert!(xml.contains(r#"<testsuite name="x86" tests="1" failures="1">"#), "{xml}");
        assert!(xml.contains(r#"<testcase classname="arm" name="language/Finally/O2" time="1.500"/>"#), "{xml}");
        assert!(xml.contains("<failure>&lt;/failure&gt; &amp; \u{fffd}</failure>"), "{xml}");
    }
}
