//! Reports which tests passed on which targets: as a table for people, and as JUnit XML for CI services.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::BytesText;

/// One test on one target.
pub struct Case {
    /// The test's class or program, which has a row in the table.
    pub group: String,
    pub name: String,
    pub target: String,
    pub time: Duration,
    pub verdict: Verdict,
    /// Why the test failed or was skipped.
    pub message: String,
    /// What the test printed.
    pub output: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed,
    Failed,
    Skipped,
}

fn count(cases: &[&Case], verdict: Verdict) -> usize {
    cases.iter().filter(|case| case.verdict == verdict).count()
}

fn summary(cases: &[&Case]) -> String {
    let verdicts = [(Verdict::Passed, "passed"), (Verdict::Failed, "FAILED"), (Verdict::Skipped, "skipped")];
    let counts = verdicts.map(|(verdict, word)| (count(cases, verdict), word));
    let parts = Vec::from_iter(counts.iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}")));
    if parts.is_empty() { "-".into() } else { parts.join(", ") }
}

/// A column for each target, a row for each group, and a last row of totals.
pub fn table(cases: &[Case]) -> String {
    let targets: BTreeSet<&str> = cases.iter().map(|case| &*case.target).collect();
    let mut groups: BTreeMap<&str, Vec<&Case>> = BTreeMap::new();
    cases.iter().for_each(|case| groups.entry(&case.group).or_default().push(case));
    let mut rows = vec![Vec::from_iter([""].iter().chain(&targets).map(|&head| head.to_owned()))];
    for (head, cases) in groups.into_iter().chain([("Total", cases.iter().collect())]) {
        let cell = |&target: &&str| summary(&Vec::from_iter(cases.iter().copied().filter(|it| it.target == target)));
        rows.push([head.to_owned()].into_iter().chain(targets.iter().map(cell)).collect());
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or_default();
    let widths: Vec<usize> = (0..=targets.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: String = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}

/// A test suite for each target.
pub fn junit_xml(cases: &[Case]) -> Vec<u8> {
    let targets: BTreeSet<&str> = cases.iter().map(|case| &*case.target).collect();
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    let suites = writer.create_element("testsuites").write_inner_content(|writer| {
        targets.iter().try_for_each(|&target| {
            let cases: Vec<_> = cases.iter().filter(|case| case.target == target).collect();
            let [tests, failures, skipped] =
                [cases.len(), count(&cases, Verdict::Failed), count(&cases, Verdict::Skipped)].map(|it| it.to_string());
            let attributes = [("name", target), ("tests", &tests), ("failures", &failures), ("skipped", &skipped)];
            let suite = writer.create_element("testsuite").with_attributes(attributes);
            suite.write_inner_content(|writer| cases.iter().try_for_each(|case| write_case(writer, case))).map(drop)
        })
    });
    suites.expect("a vector takes any bytes");
    writer.into_inner()
}

/// XML has no way to write most control characters.
fn writable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c) || "\u{fffe}\u{ffff}".contains(c), "\u{fffd}")
}

fn write_case(writer: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let (group, name, time) = (writable(&case.group), writable(&case.name), format!("{:.3}", case.time.as_secs_f64()));
    let element = writer.create_element("testcase");
    let element = element.with_attributes([("classname", &*group), ("name", &name), ("time", &time)]);
    let children = [
        ("failure", &case.message, case.verdict == Verdict::Failed),
        ("skipped", &case.message, case.verdict == Verdict::Skipped),
        ("system-out", &case.output, !case.output.is_empty()),
    ];
    let children = Vec::from_iter(children.into_iter().filter(|child| child.2));
    if children.is_empty() {
        return element.write_empty().map(drop);
    }
    let write_children = |writer: &mut Writer<Vec<u8>>| {
        children.iter().try_for_each(|(name, text, _)| {
            writer.create_element(*name).write_text_content(BytesText::new(&writable(text))).map(drop)
        })
    };
    element.write_inner_content(write_children).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_shows_in_both_reports_and_its_message_stays_text() {
        let case = |target: &str, verdict, message: &str| Case {
            group: "Sums".into(),
            name: "adds".into(),
            target: target.into(),
            time: Duration::from_millis(1500),
            verdict,
            message: message.into(),
            output: String::new(),
        };
        let cases = [case("arm", Verdict::Passed, ""), case("x86", Verdict::Failed, "</failure> & \0")];
        assert_eq!(table(&cases), "       arm       x86\nSums   1 passed  1 FAILED\nTotal  1 passed  1 FAILED\n");
        let xml = String::from_utf8(junit_xml(&cases)).unwrap();
        assert!(xml.contains(r#"<testsuite name="x86" tests="1" failures="1" skipped="0">"#), "{xml}");
        assert!(xml.contains(r#"<testcase classname="Sums" name="adds" time="1.500"/>"#), "{xml}");
        assert!(xml.contains("<failure>&lt;/failure&gt; &amp; \u{fffd}</failure>"), "{xml}");
    }
}
