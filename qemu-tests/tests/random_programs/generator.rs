//! Writes a random Java class from a seed. Its `run` ends, depends on nothing outside, and sums up all that it did.

use qemu_tests::Dice;

use crate::holders;

const METHODS: usize = 3;
const TYPES: [&str; 6] = ["int", "int", "long", "double", "float", "byte"];

/// What the generated classes share.
pub const LIBRARY: &str = "
    abstract class Node { int value; Node next; Node(int value, Node next) { this.value = value; this.next = next; } abstract int eval(int x); }
    final class Sum extends Node { Sum(int v, Node n) { super(v, n); } int eval(int x) { return value + x; } }
    final class Quotient extends Node { Quotient(int v, Node n) { super(v, n); } int eval(int x) { return value / (x & 7); } }
    class Store extends Node implements Cloneable { Store(int v, Node n) { super(v, n); } synchronized int eval(int x) { return value ^= x; } }
    final class Peek extends Store { Peek(int v, Node n) { super(v, n); } int eval(int x) { return next.value - x; } }
    record Pair(int left, long right) {}
    class Trail {
        static int steps;
        /** The builder's interpreter has no limit to reach, and gives a NullPointerException no message. */
        static boolean isEarly;
        static int tooLong(int extra) { return (isEarly ? 20 : 1 << 30) + (extra & 15); }
        static int of(Throwable failure) {
            boolean hasMessage = failure instanceof NullPointerException && !isEarly;
            return failure.getClass().getName().length() + (hasMessage ? String.valueOf(failure.getMessage()).hashCode() : 0); } }
    class Reflect {
        static RuntimeException cause(ReflectiveOperationException failure) { return (RuntimeException) failure.getCause(); }
        static java.lang.reflect.Field field(Class<?> type, String name) throws NoSuchFieldException {
            var field = type.getDeclaredField(name); field.setAccessible(true); return field; }
        static void set(Class<?> type, String name, Object holder, int value) {
            try { field(type, name).setInt(holder, value); } catch (ReflectiveOperationException e) { throw new AssertionError(e); } }
        static int value(Node node) {
            try { return field(Node.class, \"value\").getInt(java.util.Objects.requireNonNull(node)); }
            catch (ReflectiveOperationException e) { throw new AssertionError(e); } }
        static int eval(Node node, int x) {
            try { return (int) Node.class.getDeclaredMethod(\"eval\", int.class).invoke(java.util.Objects.requireNonNull(node), x); }
            catch (ReflectiveOperationException e) { throw cause(e); } }
        static Node make(Class<? extends Node> type, int value, Node next) {
            try { return type.getDeclaredConstructor(int.class, Node.class).newInstance(value, next); }
            catch (ReflectiveOperationException e) { throw cause(e); } } }
";

struct Generator {
    dice: Dice,
    seed: u64,
    /// It may call the methods before it.
    method: usize,
    /// The counters of the loops around the current place.
    counters: Vec<String>,
    names: usize,
}

pub fn class(seed: u64) -> String {
    let mut generator = Generator { dice: Dice::new(seed), seed, method: 0, counters: Vec::new(), names: 0 };
    let mut text = holders::classes(&mut generator.dice, seed);
    text += &format!("class P{seed} {{ long sum; Node node = new Sum(1, null);\n");
    for ty in &TYPES[1..] {
        let [first, second] = [0; 2].map(|_| 20 + generator.dice.below(30));
        text += &format!("{ty} {ty}Field; {ty}[] {ty}s0 = new {ty}[{first}], {ty}s1 = new {ty}[{second}];\n");
    }
    for method in 0..METHODS {
        generator.method = method;
        text += &format!(
            "int m{method}(int int0, long long0, Node node0) {{ int int1 = 1; long long1 = -1; double double0 = int0, double1 = 0.5;
            float float0 = long0, float1 = -2; byte byte0 = (byte) int0, byte1 = 3; Node node1 = node;\n{}{}
            sum = sum * 31 + long0 + long1 + byte0 + byte1 + Double.hashCode(double0 + double1) + Float.hashCode(float0 - float1);
            return int0 ^ int1; }}\n",
            generator.block(3),
            generator.block(2),
        );
    }
    let digest = |ty: &&str| format!("java.util.Arrays.deepHashCode(new Object[] {{{ty}Field, {ty}s0, {ty}s1}})");
    let digests: Vec<String> = TYPES[1..].iter().map(digest).collect();
    text + &format!(
        "long run() {{ for (int i = -2; i < 4; i++) for (int m = 0; m < {METHODS}; m++) {{
            try {{ int result = m == 0 ? m0(i, sum, node) : m == 1 ? m1(i * 9, i, null) : m2((int) sum, -i, new Peek(i, node)); sum += result; }}
            catch (RuntimeException | LinkageError | OutOfMemoryError failure) {{ sum = sum * 7 + Trail.of(failure); }} }}
        {}
        return sum + Trail.steps + {}; }} }}\n",
        holders::digest(&mut generator.dice, seed),
        digests.join(" + ")
    )
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.dice.below(choices.len())]
    }

    fn array(&mut self, ty: &str) -> String {
        format!("{ty}s{}", self.dice.below(2))
    }

    /// Mostly within bounds.
    fn index(&mut self, depth: usize) -> String {
        match (self.counters.last().cloned(), self.dice.below(12)) {
            (Some(counter), 0..8) => {
                format!("{counter} + {}", self.pick(&["0", "0", "1", "2", "5", "-1", "(int0 & 3)"]))
            }
            (_, 11) => format!("{} % 40", self.value("int", depth)),
            _ => format!("{} & 15", self.value("int", depth)),
        }
    }

    fn place(&mut self, ty: &str, depth: usize) -> String {
        match self.dice.below(8) {
            0 => format!("{ty}Field"),
            1 if ty == "int" => format!("{}.value", self.node(depth)),
            2..5 => format!("{}[{}]", self.array(ty), self.index(depth)),
            _ => format!("{ty}{}", self.dice.below(2)),
        }
    }

    fn node(&mut self, depth: usize) -> String {
        let class = self.pick(&["Sum", "Quotient", "Store", "Peek"]);
        match self.dice.below(if depth == 0 { 8 } else { 15 }) {
            0..8 => self.pick(&["node", "node", "node0", "node1", "node1"]).into(),
            8 => format!("{}.next", self.node(depth - 1)),
            9 => format!("(({class}) (Node) {})", self.node(depth - 1)),
            10 => format!("({} ? {} : {})", self.condition(depth - 1), self.node(depth - 1), self.node(depth - 1)),
            11 => format!("Reflect.make({class}.class, {}, {})", self.value("int", depth - 1), self.node(depth - 1)),
            _ => format!("new {class}({}, {})", self.value("int", depth - 1), self.node(depth - 1)),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        let ty = self.pick(&TYPES);
        match self.dice.below(8) {
            0 => format!("{} == null", self.node(depth)),
            1 => format!("(Object) {} instanceof {}", self.node(depth), self.pick(&["Sum", "Store", "Cloneable"])),
            2 if depth > 0 => {
                format!("({} {} !({}))", self.condition(depth - 1), self.pick(&["&&", "||"]), self.condition(depth - 1))
            }
            _ => format!(
                "{} {} {}",
                self.value(ty, depth),
                self.pick(&["<", "<=", "==", "!=", ">=", ">"]),
                self.value(ty, depth)
            ),
        }
    }

    fn constant(&mut self, ty: &str) -> String {
        let edges: &[&str] = match ty {
            "long" => &["Long.MIN_VALUE", "Long.MAX_VALUE", "0xffffffffL", "0x80000000L"],
            "double" | "float" => &["Double.NaN", "-0.0", "1e30", "0.1"],
            _ => &["Integer.MIN_VALUE", "Integer.MAX_VALUE", "255", "65536"],
        };
        let choices =
            if self.dice.below(4) == 0 { edges } else { &["0", "1", "-1", "2", "3", "7", "8", "-16", "31", "33"] };
        format!("({ty}) ({})", self.pick(choices))
    }

    fn operator(&mut self, ty: &str) -> &'static str {
        let all = ["+", "-", "*", "+", "/", "%", "&", "|", "^", "<<", ">>", ">>>", "&", "+", "-", "*"];
        self.pick(if matches!(ty, "double" | "float") { &all[..6] } else { &all })
    }

    fn value(&mut self, ty: &str, depth: usize) -> String {
        let (inner, other) = (depth.saturating_sub(1), self.pick(&TYPES));
        let text = match self.dice.below(if depth == 0 { 4 } else { 23 }) {
            0 => self.constant(ty),
            1 if !self.counters.is_empty() => self.counters[self.dice.below(self.counters.len())].clone(),
            1..4 => format!("{ty}{}", self.dice.below(2)),
            4..7 => self.place(ty, inner),
            7 => self.value(other, inner),
            8 => format!("{} ? {} : {}", self.condition(inner), self.value(ty, inner), self.value(ty, inner)),
            9 => format!("Math.{}({}, {})", self.pick(&["min", "max"]), self.value(ty, inner), self.value(ty, inner)),
            10 => format!("{}({})", self.pick(&["Math.abs", "-", "(char) ", "(short) "]), self.value(ty, inner)),
            11 => format!("{}.eval({})", self.node(inner), self.value("int", inner)),
            12 => format!(
                "new Pair({}, {}).{}()",
                self.value("int", inner),
                self.value("long", inner),
                self.pick(&["left", "right"])
            ),
            13 => format!(
                "Integer.valueOf({}) + new long[] {{1, {}}}[1]",
                self.value("int", inner),
                self.value("long", inner)
            ),
            14 => holders::value(&mut self.dice, self.seed),
            15 if self.dice.below(2) == 0 => format!("Reflect.value({})", self.node(inner)),
            15 => format!("Reflect.eval({}, {})", self.node(inner), self.value("int", inner)),
            _ => format!("{} {} {}", self.value(ty, inner), self.operator(ty), self.value(ty, inner)),
        };
        format!("(({ty}) ({text}))")
    }

    fn block(&mut self, depth: usize) -> String {
        (0..1 + self.dice.below(3)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn counted_loop(&mut self, body: impl FnOnce(&mut Generator) -> String) -> String {
        self.names += 1;
        let (ty, counter) = (self.pick(&TYPES), format!("i{}", self.names));
        let length = format!("{}.length - 5", self.array(ty));
        let limits = ["14", "19", "(int0 & 31)", &length];
        let limit = self.pick(if self.counters.is_empty() { &limits } else { &["3", "(int1 & 7)"] });
        let (first, step) = (self.pick(&["0", "1", "1", "2"]), self.pick(&["1", "1", "1", "2", "3"]));
        let head = match self.dice.below(4) {
            0 => format!("for (int {counter} = {limit}; {counter} >= {first}; {counter} -= {step})"),
            1 => format!(
                "for (int {counter} = {first}, end{counter} = {limit}; {counter} <= end{counter}; {counter} += {step})"
            ),
            _ => format!("for (int {counter} = {first}; {counter} < {limit}; {counter} += {step})"),
        };
        self.counters.push(counter);
        let body = body(self);
        self.counters.pop();
        format!("{head} {{ {body} }}")
    }

    /// Of the kind that can work on vectors.
    fn element_wise(&mut self, ty: &str) -> String {
        let element = |this: &mut Generator| format!("{}[{}]", this.array(ty), this.index(0));
        let target = if self.dice.below(4) == 0 { format!("{ty}1") } else { element(self) };
        let (assignment, operator) = (self.pick(&["=", "+="]), self.operator(ty));
        let other = if self.dice.below(2) == 0 { element(self) } else { self.value(ty, 0) };
        format!("{target} {assignment} ({ty}) ({} {operator} {other});", element(self))
    }

    fn statement(&mut self, depth: usize) -> String {
        let (inner, ty) = (depth.saturating_sub(1), self.pick(&TYPES));
        self.names += 1;
        let name = format!("e{}", self.names);
        match self.dice.below(if depth == 0 { 8 } else { 26 }) {
            0..3 => format!("{} = {};", self.place(ty, 1), self.value(ty, 3)),
            3..5 => format!("{} {}= {};", self.place(ty, 1), self.operator(ty), self.value(ty, 2)),
            5 => format!("{} = {};", self.pick(&["node0", "node1", "node1", "node.next"]), self.node(2)),
            6 if self.method > 0 && self.counters.len() < 2 => {
                let callee = self.dice.below(self.method);
                format!("int1 += m{callee}({}, {}, {});", self.value("int", 1), self.value("long", 1), self.node(1))
            }
            6 => format!("{} = {};", self.array(ty), self.array(ty)),
            7 if !self.counters.is_empty() => {
                format!("if ({}) {};", self.condition(1), self.pick(&["break", "continue"]))
            }
            7 => format!("if ({}) return {};", self.condition(2), self.value("int", 1)),
            8..10 => format!("if ({}) {{ {} }} else {{ {} }}", self.condition(2), self.block(inner), self.block(inner)),
            10..13 => self.counted_loop(|this| this.block(inner)),
            13..16 => self.counted_loop(|this| (0..1 + this.dice.below(2)).map(|_| this.element_wise(ty)).collect()),
            16..19 => {
                let caught =
                    self.pick(&["RuntimeException", "RuntimeException", "ArithmeticException", "NullPointerException"]);
                format!(
                    "try {{ {} }} catch ({caught} {name}) {{ sum += Trail.of({name}); {} }}",
                    self.block(inner),
                    self.block(0)
                )
            }
            19 => format!("try {{ {} }} finally {{ {} }}", self.block(inner), self.block(0)),
            20 => format!("synchronized ({}) {{ {} }}", self.node(1), self.block(inner)),
            21 | 22 => {
                let value = self.value("int", 1);
                holders::store(&mut self.dice, self.seed, &value)
            }
            23 => format!("Reflect.set(Node.class, \"value\", node, {});", self.value("int", 1)),
            24 if self.counters.len() < 2 => {
                let allocation = format!("{} = new long[Trail.tooLong({})];", self.array("long"), self.value("int", 1));
                let [before, after, handler] = [0; 3].map(|_| self.block(0));
                format!(
                    "try {{ {before} {allocation} {after} }} catch (OutOfMemoryError {name}) {{ sum--; {handler} }}"
                )
            }
            _ => {
                let (key, [first, second, last]) = (self.value("int", 1), [0; 3].map(|_| self.block(0)));
                format!(
                    "switch ({key} & 7) {{ case 0: case 3: {first} case 1: case 2: {second} break; default: {last} }}"
                )
            }
        }
    }
}
