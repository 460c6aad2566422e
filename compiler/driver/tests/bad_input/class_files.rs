//! Passes damaged class files through the parser, the type check and the IR builder, and damaged jars through the class
//! path.

use std::fs;

use fastrand::Rng;
use rimage_classfile::layout::{Columns, joined};
use rimage_classpath::{ClassPath, RuntimeClasses};
use rimage_testkit::{compile, jdk, universe_of, write};
use rimage_universe::Phase;

use crate::jar_of;
use crate::mutation::{damage, for_mutants, for_seeds, is_accepted};

const LAST_OPCODE: u8 = 201;

/// Each mutant has a name of the same length, so that one universe can load them all.
const NAME: &str = "Mutant0000000";
const SAMPLE: &str = r#"
    import java.util.*;
    import java.util.function.*;

    @Deprecated(since = "1")
    record Mutant0000000(int count, long total, List<String> names) implements Comparable<Mutant0000000> {
        static final double RATE = 1.5;
        static int[][] grid = new int[2][3];

        public int compareTo(Mutant0000000 other) { return Long.compare(total, other.total); }

        static long sum(long[] values, int step, float weight) {
            long sum = 0;
            for (int i = 0; i < values.length; i += step) sum += values[i]++ * (long) (weight / RATE) >> (byte) i;
            return sum < 0 ? -sum : sum;
        }

        synchronized String guarded(Object lock, char[] letters) {
            try {
                synchronized (lock) { return new StringBuilder().append(letters[count]).toString(); }
            } catch (IllegalStateException | IndexOutOfBoundsException e) {
                throw new RuntimeException(count > 0 ? "late" : null, e);
            } finally {
                grid[0][1]--;
            }
        }

        static int choose(Object value, int key) {
            switch (key) { case 1: key++; case 2: case 3: key *= 2; break; default: key = 0; }
            switch (key) { case -70000: return 1; case 9: return (short) key; default: }
            return switch (value) { case String text -> text.length(); case int[] all -> all[0]; default -> key; };
        }

        Supplier<String> describe(double share) {
            Function<String, Object> make = StringBuilder::new;
            return () -> make.apply(names.get(0)) + " has " + share + Mutant0000000.class;
        }
    }"#;

fn sample() -> Vec<u8> {
    fs::read(compile(&[(NAME, SAMPLE)], &[]).join(NAME).with_extension("class")).unwrap()
}

fn renamed(class: &[u8], name: &str) -> Vec<u8> {
    let mut bytes = class.to_vec();
    for (at, _) in class.windows(NAME.len()).enumerate().filter(|(_, window)| *window == NAME.as_bytes()) {
        bytes[at..][..name.len()].copy_from_slice(name.as_bytes());
    }
    bytes
}

/// Finds the bytecode of each method, by the pattern of the two lengths in a `Code` attribute.
fn bodies(class: &[u8]) -> Vec<std::ops::Range<usize>> {
    let body = |(at, window): (usize, &[u8])| match *window {
        [0, 0, a, b, 0, 1..=16, 0, 1..=16, 0, 0, 0, length]
            if length > 0 && u16::from_be_bytes([a, b]) > 12 + length as u16 =>
        {
            Some(at + 12..at + 12 + length as usize)
        }
        _ => None,
    };
    class.windows(12).enumerate().filter_map(body).collect()
}

/// A mutant that passes the type check must give valid IR, and any other must be named in an error.
fn check_mutants(count: u64, change: impl Fn(&mut Vec<u8>, &mut Rng)) {
    let (sample, folder) = (sample(), tempfile::tempdir().unwrap());
    let mut universe = universe_of(&[folder.path()]);
    for_seeds(count, |seed, dice| {
        let name = format!("Mutant{seed:07}");
        let (mut bytes, file) = (renamed(&sample, &name), folder.path().join(&name).with_extension("class"));
        change(&mut bytes, dice);
        write(&file, bytes);
        let class = universe.load(&name).ok();
        for method in class.map(|class| universe[class].methods.clone()).unwrap_or_default() {
            let code = universe.code(method, Phase::Run);
            let mut function = rimage_ir::build(&universe, method, &code);
            assert_eq!(rimage_ir::verify(&function), Ok(()), "{}", rimage_ir::display(&function, &universe));
            rimage_ir::tidy(&mut function, &universe);
            assert_eq!(rimage_ir::verify(&function), Ok(()), "{}", rimage_ir::display(&function, &universe));
        }
        class.into_iter().for_each(|class| drop(universe.declaration(class)));
        fs::remove_file(file).unwrap();
        let errors = universe.take_errors().into_iter().map(|error| error.to_string());
        let messages: Vec<String> = errors.chain(universe.take_warnings()).collect();
        assert!(messages.iter().all(|message| message.contains(&name)), "{messages:?}");
        class.is_some() && messages.is_empty()
    });
}

#[test]
fn any_file_comes_back_whole_from_the_columns_of_an_open_image() {
    let sample = sample();
    for_seeds(1000, |_, dice| {
        let mut damaged = sample.clone();
        damage(&mut damaged, dice);
        let (mut columns, mut expected) = (Columns::default(), Vec::new());
        for file in [&sample, &damaged, &sample] {
            columns.add(b"head", file);
            expected.extend([&b"head"[..], &(file.len() as u32).to_be_bytes(), file].concat());
        }
        assert_eq!(joined(&columns.parts().flatten().collect::<Vec<_>>()), Some(expected));
        // A file that is kept as it is goes to the first column.
        columns.parts().next().unwrap().len() < 64
    });
}

#[test]
fn a_damaged_class_file_is_refused_or_gives_valid_ir() {
    check_mutants(4000, damage);
}

#[test]
fn changed_bytecode_is_refused_or_gives_valid_ir() {
    let bodies = bodies(&sample());
    assert!(bodies.len() >= 10);
    check_mutants(4000, |class, dice| {
        let body = bodies[dice.usize(..bodies.len())].clone();
        for _ in 0..dice.usize(1..=2) {
            let (at, other) = (dice.usize(body.clone()), dice.usize(body.clone()));
            class[at] = match dice.u8(..3) {
                0 => dice.u8(..=LAST_OPCODE),
                1 => class[at].wrapping_add_signed(dice.i8(-4..=4)),
                _ => class[other],
            };
        }
    });
}

#[test]
fn a_damaged_jar_is_refused_or_gives_the_same_bytes() {
    let (text, folder) = (b"some text, some text, some text".as_slice(), tempfile::tempdir().unwrap());
    let manifest = b"Multi-Release: true\r\nClass-Path: damaged.jar\r\n".as_slice();
    let jar = jar_of(&[("META-INF/MANIFEST.MF", manifest), ("a/b.txt", text), ("META-INF/versions/9/c.txt", text)]);
    let (path, runtime) = (folder.path().join("damaged.jar"), RuntimeClasses::read(rimage_testkit::runtime()).unwrap());
    for_mutants(&jar, 500, |bytes| {
        write(&path, bytes);
        let mut class_path = ClassPath::new(jdk().clone(), runtime.clone()).unwrap();
        let read = class_path.add(&path).and_then(|_| {
            class_path.list()?;
            ["a/b.txt", "c.txt"].into_iter().try_for_each(|name| {
                class_path.resource(name).map(|found| assert!(found.is_none_or(|found| found == text)))
            })
        });
        is_accepted(read, "damaged.jar")
    });
}

#[test]
fn a_name_cannot_lead_out_of_a_folder_of_classes() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("classes/inside"), "");
    write(&folder.path().join("outside"), "");
    let universe = universe_of(&[&folder.path().join("classes")]);
    let finds = |name: &str| universe.class_path().resource(name).unwrap().is_some();
    assert!(finds("inside") && !finds("../outside") && !finds(folder.path().join("outside").to_str().unwrap()));
}
