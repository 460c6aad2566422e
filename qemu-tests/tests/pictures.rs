//! Real libraries that draw, built with no metadata. Maven fetches them, so only the full run includes these tests.

use qemu_tests::{Image, compile_fixture, hotspot, jars, own_path, run};

fn draws_as_on_hotspot(main: &str, artifacts: &[&str]) {
    let (folder, all_jars) = (tempfile::tempdir().unwrap(), jars::class_path(&[jars::JFREECHART, jars::PDFBOX].concat()));
    let class_path = format!("{}:{all_jars}", compile_fixture("pictures", &["-cp", &all_jars]).display());
    let on_hotspot = |arguments: &[&str]| {
        run(hotspot().args(["-Djava.awt.headless=true", "-cp", &class_path]).args(arguments).current_dir(&folder))
            .succeeded()
    };
    let source = own_path(&format!("fixtures/pictures/{main}.java"));
    let image = Image::with_defaults(["-Ob", source.to_str().unwrap(), "-cp", &jars::class_path(artifacts)]);
    run(image.command().arg("actual.png").current_dir(&folder)).succeeded();
    on_hotspot(&[main, "expected.png"]);
    let difference: f64 = on_hotspot(&["Difference", "expected.png", "actual.png"]).text().parse().unwrap();
    assert!(difference < 0.005, "{difference} of the ink differs");
}

#[test]
#[ignore = "it needs Maven"]
fn jfreechart_writes_a_png() {
    draws_as_on_hotspot("Chart", jars::JFREECHART);
}

#[test]
#[ignore = "it needs Maven"]
fn pdfbox_renders_a_page() {
    draws_as_on_hotspot("Page", jars::PDFBOX);
}
