//! Which of an application's initializers run at build time.

use rimage_snapshot::{BootOptions, Snapshot};

const SOURCE: &str = include_str!("java/Initializers.java");

/// The answer for a class must not depend on which classes were asked about before it.
#[test]
fn only_initializers_that_no_one_can_observe_commit() {
    let words = SOURCE.split(|letter: char| !letter.is_alphanumeric());
    let mut names: Vec<_> =
        words.filter(|word| word.len() > 5 && (word.starts_with("Early") || word.starts_with("Late"))).collect();
    for _order in ["forward", "backward"] {
        let mut universe = rimage_testkit::universe(&[("Initializers", SOURCE)]);
        let mut snapshot = Snapshot::boot(&mut universe, &BootOptions::default()).unwrap();
        let mut wrong = Vec::new();
        for name in &names {
            let class = universe.load(&format!("Initializers${name}")).unwrap();
            if snapshot.initialize(&mut universe, class) != name.starts_with("Early") {
                wrong.push(format!("{name}: {}", snapshot.deferral(class).unwrap_or("committed")));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
        names.reverse();
    }
}
