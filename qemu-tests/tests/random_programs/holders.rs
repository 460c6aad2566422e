//! Random classes whose initializers read what the program changes, and the code that reaches them.
//!
//! The builder may run any of these initializers early. The result shows whether it took something for a constant.

use qemu_tests::Dice;

const HOLDERS: usize = 5;

/// The classes `H{seed}_N`, each of which reads those before it, and `Box{seed}`.
pub fn classes(dice: &mut Dice, seed: u64) -> String {
    let mut text = format!(
        "class Box{seed} {{ final int fixed, sealed; int loose; Box{seed}(int value) {{ fixed = sealed = loose = value; }} }}\n"
    );
    for index in 0..HOLDERS {
        let superclass = if index > 0 && dice.below(4) == 0 { holder(dice, seed, index) } else { "Object".into() };
        let [first, second, third] = [0; 3]
            .map(|_| if index == 0 || dice.below(3) > 0 { dice.below(9).to_string() } else { read(dice, seed, index) });
        let effect = match dice.below(8) {
            0 if index > 0 => write(dice, seed, index, "SEEN"),
            1 => format!("Trail.steps = Trail.steps * 5 + {index};"),
            2 => "count = 7 / (SEEN & 3);".into(),
            _ => String::new(),
        };
        text += &format!(
            "class H{seed}_{index} extends {superclass} {{
                static int count = {first}; static final int SEEN = {second}; static final int[] ROW = {{{third}, 2}};
                static final java.util.List<int[]> ROWS = java.util.List.of(ROW);
                static final java.util.Map<String, int[]> NAMED = java.util.Map.of(\"row\", ROW);
                static final Box{seed} BOX = new Box{seed}(count); final int own{index} = count; static {{ {effect} }} }}\n"
        );
    }
    text
}

fn holder(dice: &mut Dice, seed: u64, bound: usize) -> String {
    format!("H{seed}_{}", dice.below(bound))
}

fn read(dice: &mut Dice, seed: u64, bound: usize) -> String {
    let index = dice.below(bound);
    let members =
        ["count", "SEEN", "ROW[0]", "ROWS.get(0)[0]", "NAMED.get(\"row\")[0]", "BOX.fixed", "BOX.sealed", "BOX.loose"];
    match members.get(dice.below(members.len() + 1)) {
        Some(member) => format!("H{seed}_{index}.{member}"),
        None => format!("new H{seed}_{index}().own{index}"),
    }
}

fn write(dice: &mut Dice, seed: u64, bound: usize, value: &str) -> String {
    let holder = holder(dice, seed, bound);
    match dice.below(6) {
        0 => format!("{holder}.count = {value};"),
        1 => format!("{holder}.ROW[0] = {value};"),
        2 => format!("{holder}.BOX.loose = {value};"),
        3 => format!("Reflect.set({holder}.class, \"count\", null, {value});"),
        _ => format!("Reflect.set(Box{seed}.class, \"fixed\", {holder}.BOX, {value});"),
    }
}

/// An `int` from any of the classes.
pub fn value(dice: &mut Dice, seed: u64) -> String {
    read(dice, seed, HOLDERS)
}

/// A statement that stores the `int` in one of them.
pub fn store(dice: &mut Dice, seed: u64, value: &str) -> String {
    write(dice, seed, HOLDERS, value)
}

/// Statements that add what the classes hold to `sum`.
pub fn digest(dice: &mut Dice, seed: u64) -> String {
    let read = |_| {
        format!("try {{ sum = sum * 3 + {}; }} catch (LinkageError e) {{ sum += Trail.of(e); }}\n", value(dice, seed))
    };
    (0..3 * HOLDERS).map(read).collect()
}
