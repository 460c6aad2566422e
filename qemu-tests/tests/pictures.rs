//! Pictures that may differ a little from HotSpot's: JPEG, colour profiles, and what real libraries draw.

use std::path::Path;

use qemu_tests::{Image, compile_fixture, hotspot, jars, own_path, run};

fn on_hotspot(class_path: &str, arguments: &str, folder: &Path) -> String {
    let mut java = hotspot();
    java.args(["-Djava.awt.headless=true", "-cp", class_path]).args(arguments.split(' '));
    run(java.current_dir(folder)).succeeded().text().to_owned()
}

/// The share of the ink that differs between two pictures.
fn difference(pictures: &str, folder: &Path) -> f64 {
    let classes = compile_fixture("photos", &[]);
    on_hotspot(classes.to_str().unwrap(), &format!("Difference {pictures}"), folder).parse().unwrap()
}

#[test]
fn jpegs_and_colour_profiles_match_hotspots() {
    let (folder, classes) = (tempfile::tempdir().unwrap(), compile_fixture("photos", &[]));
    let (folder, classes) = (folder.path(), classes.to_str().unwrap());
    let image = Image::with_defaults(["-Ob", own_path("fixtures/photos/Photos.java").to_str().unwrap()]);
    let in_image = |arguments: &str| run(image.command().args(arguments.split(' ')).current_dir(folder)).succeeded();
    let on_hotspot = |arguments: &str| on_hotspot(classes, &format!("Photos {arguments}"), folder);

    on_hotspot("write theirs");
    on_hotspot("read theirs expected.png");
    in_image("read theirs decoded.png");
    assert_eq!(difference("expected.png decoded.png", folder), 0.0);

    in_image("write ours");
    on_hotspot("read ours encoded.png");
    let of_encoding = difference("expected.png encoded.png", folder);
    assert!(of_encoding < 0.01, "{of_encoding} of the ink differs");

    on_hotspot("convert expected.png");
    in_image("convert converted.png");
    let of_conversion = difference("expected.png converted.png", folder);
    assert!(of_conversion < 0.005, "{of_conversion} of the ink differs");

    let refused: u32 = in_image("damage theirs").text().parse().unwrap();
    assert!((1..2000).contains(&refused), "{refused} damaged files were refused");
}

fn draws_as_on_hotspot(main: &str, artifacts: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let all_jars = jars::class_path(&[jars::JFREECHART, jars::PDFBOX].concat());
    let class_path = format!("{}:{all_jars}", compile_fixture("pictures", &["-cp", &all_jars]).display());
    let source = own_path(&format!("fixtures/pictures/{main}.java"));
    let image = Image::with_defaults(["-Ob", source.to_str().unwrap(), "-cp", &jars::class_path(artifacts)]);
    run(image.command().arg("actual.png").current_dir(&folder)).succeeded();
    on_hotspot(&class_path, &format!("{main} expected.png"), folder.path());
    let difference = difference("expected.png actual.png", folder.path());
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
