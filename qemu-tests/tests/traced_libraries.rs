//! Programs over real jars, built with nothing but what the agent records. Only the full run includes them.

use libtest_mimic::{Arguments, Trial};
use qemu_tests::traced::Traced;
use qemu_tests::{jars, run, write};

const PROGRAMS: [(&str, &str, &[&str]); 4] = [
    ("jackson", "app.Orders", jars::JACKSON),
    ("gson", "app.Library", jars::GSON),
    ("picocli", "app.Tool", jars::PICOCLI),
    ("h2", "app.Ledger", jars::H2),
];

/// With the libraries as user code, conditions are many and come true late.
const CONDITIONAL: &str = "config-output-dir=out,experimental-conditional-config-filter-file=all.json";

fn main() {
    let mut trials = Vec::new();
    for (fixture, main_class, artifacts) in PROGRAMS {
        for (mode, options) in [("plain", "config-output-dir=out"), ("conditional", CONDITIONAL)] {
            let trial = Trial::test(format!("traced/{fixture}/{mode}"), move || {
                let program = Traced::fixture(fixture, artifacts);
                let rules = ["app", "com.fasterxml", "com.google", "picocli", "org.h2"];
                let rules = rules.map(|package| format!(r#"{{"includeClasses": "{package}.**"}}"#));
                write(&program.path("all.json"), format!(r#"{{"rules": [{}]}}"#, rules.join(", ")));
                let expected = run(program.plain().arg(main_class)).succeeded();
                run(program.with_agent(options).arg(main_class)).assert_same_as(&expected);
                run(&mut program.build(main_class, "out").command()).assert_same_as(&expected);
                Ok(())
            });
            trials.push(trial.with_ignored_flag(true));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
