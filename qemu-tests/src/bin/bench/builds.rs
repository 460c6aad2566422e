//! How a build's cost grows with the program, on generated ones of two sizes.

use qemu_tests::compile;

use crate::measure::{build, print_ratio};

const SMALL: usize = 500;
const FACTOR: usize = 10;

/// A class with an initializer, a lambda, loops, virtual calls, and calls of two later classes.
fn class(index: usize, count: usize) -> String {
    let children = [2 * index + 1, 2 * index + 2].into_iter().filter(|&child| child < count);
    let children: Vec<String> = children.map(|child| format!("Part{child}.make(seed + 1)")).collect();
    format!(
        r#"class Part{index} implements Part {{
            static final int[] TABLE = {{{index}, 1, 2, 3}};
            final List<Part> parts;
            final Map<String, Integer> counts = new HashMap<>();
            int size;
            Part{index}(List<Part> parts) {{ this.parts = parts; }}
            static Part make(int seed) {{ Part{index} part = new Part{index}(List.of({})); part.grow(seed); return part; }}
            void grow(int seed) {{ for (int i = 0; i < seed; i++) size += TABLE[i & 3] * note("key" + i % {index}1); }}
            int note(String key) {{ return counts.merge(key, {index}, (a, b) -> a + b + size); }}
            public int weigh() {{ int sum = size; for (Part part : parts) sum = sum * 31 + part.weigh(); return sum; }}
            public String toString() {{ return "Part{index} " + counts + parts.size(); }}
        }}
        "#,
        children.join(", ")
    )
}

fn source(count: usize) -> String {
    let main =
        "import java.util.*; interface Part { int weigh(); } class Main { public static void main(String[] args) {
        Part root = Part0.make(args.length); System.out.println(root.weigh() + \" \" + root); } }";
    (0..count).fold(main.to_owned(), |text, index| text + &class(index, count))
}

pub fn report() {
    let folder = tempfile::tempdir().unwrap();
    let [small, large] = [SMALL, SMALL * FACTOR].map(|count| {
        let classes = compile(&[("Main", &source(count))], &[]);
        build(folder.path(), "image", ["-cp", classes.to_str().unwrap(), "Main"]).1
    });
    println!(
        "| Building a generated program | {} classes | {SMALL} classes | Ratio |\n|---|---:|---:|---:|",
        SMALL * FACTOR
    );
    print_ratio("Time (s)", 1, large.seconds, small.seconds);
    print_ratio("Resident (MB)", 0, large.megabytes, small.megabytes);
}
