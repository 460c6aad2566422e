//! The interpreter against HotSpot, and transactions against their promise.

use std::process::Command;

use rimage_ir::Const;
use rimage_snapshot::{BootOptions, Snapshot};
use rimage_universe::Universe;

struct Machine {
    universe: Universe,
    snapshot: Snapshot,
}

impl Machine {
    fn boot(class: &str, source: &str) -> Machine {
        let mut universe = rimage_testkit::universe(&[(class, source)]);
        let snapshot = Snapshot::boot(&mut universe, &BootOptions::default()).unwrap();
        Machine { universe, snapshot }
    }

    /// Calls a static method that takes nothing and gives a string. The error is the first line of the reason.
    fn call(&mut self, class: &str, name: &str) -> Result<String, String> {
        let class = self.universe.load(class).unwrap();
        let method = self.universe.declared_method(class, name, "()Ljava/lang/String;").unwrap();
        match self.snapshot.try_call(&mut self.universe, method, &[], class) {
            Ok(result) => Ok(self.snapshot.text(&self.universe, result.and_then(Const::object).unwrap()).unwrap()),
            Err(reason) => Err(reason.lines().next().unwrap().to_owned()),
        }
    }
}

#[test]
fn it_computes_what_hotspot_does() {
    let java = rimage_testkit::jdk().home().join("bin/java");
    let source = include_str!("java/Semantics.java");
    let classes = rimage_testkit::compile(&[("Semantics", source)], &[]);
    let hotspot = Command::new(java).arg("-cp").arg(&classes).arg("Semantics").output().unwrap();
    assert!(hotspot.status.success(), "{hotspot:?}");
    let report = Machine::boot("Semantics", source).call("Semantics", "report");
    assert_eq!(report, Ok(String::from_utf8(hotspot.stdout).unwrap()));
}

const STATE: &str = r#"
    import java.lang.invoke.MethodHandles;
    import java.util.*;

    class State {
        static int number = 1;
        static final int[] ARRAY = {1, 2, 3};
        static final Map<String, String> MAP = new HashMap<>(Map.of("a", "b"));

        static class Late { static int runs; static { runs++; } }

        static String show() { return number + " " + Arrays.toString(ARRAY) + " " + new TreeMap<>(MAP) + " " + Late.runs; }

        static String change() throws Exception {
            number++;
            MethodHandles.lookup().findStaticVarHandle(State.class, "number", int.class).getAndAdd(10);
            System.arraycopy(ARRAY, 0, ARRAY, 1, 2);
            for (int i = 0; i < 3; i++) MAP.put("k" + i, "v");
            Late.runs += 5;
            return show();
        }

        static String thenClock() throws Exception { return change() + System.nanoTime(); }
        static String thenThrow() throws Exception { throw new Exception(change()); }
        static String thenRecurse() throws Exception { change(); return recurse(); }
        static String recurse() { return recurse(); }
        static String thenLoop() throws Exception { change(); while (true) number++; }
        static String thenAllocate() throws Exception { return change() + new long[1 << 30].length; }
    }"#;

#[test]
fn an_aborted_transaction_leaves_no_trace() {
    let mut machine = Machine::boot("State", STATE);
    let state = machine.universe.load("State").unwrap();
    assert!(machine.snapshot.initialize(&mut machine.universe, state), "{:?}", machine.snapshot.deferral(state));
    machine.snapshot.take_changes();

    let changed = "12 [1, 1, 2] {a=b, k0=v, k1=v, k2=v} 6";
    for (method, reason) in [
        ("thenClock", "it calls rimage.rt.platform.Platform.nanoTime(), which needs the run"),
        ("thenThrow", &format!("it throws java.lang.Exception: {changed}")),
        ("thenRecurse", "it recurses too deeply"),
        ("thenLoop", "it takes too long"),
        ("thenAllocate", "it allocates too much"),
    ] {
        assert_eq!(machine.call("State", method), Err(reason.to_owned()));
        let changes = machine.snapshot.take_changes();
        assert!(changes.objects.is_empty() && changes.statics.is_empty() && changes.exposed.is_empty(), "{changes:?}");
    }
    assert_eq!(machine.call("State", "show"), Ok("1 [1, 2, 3] {a=b} 1".to_owned()));

    assert_eq!(machine.call("State", "change"), Ok(changed.to_owned()));
    let Machine { universe, snapshot } = &mut machine;
    let [number, array] = ["number", "ARRAY"].map(|name| universe.declared_field(state, name).unwrap());
    let changes = snapshot.take_changes();
    assert!(changes.statics.contains(&number) && changes.exposed.contains(&number));
    assert!(changes.objects.contains(&snapshot.static_value(universe, array).object().unwrap()));
    assert_eq!(snapshot.element(snapshot.static_cell(number).unwrap(), 0), Const::Int(12));
}
