//! Instruments the program to count the runs of every block and the receivers of every virtual call, in the arrays of
//! `rimage.rt.Profiler`.

use std::fmt::Write;
use std::iter::repeat_n;

use rimage_analysis::Program;
use rimage_ir::{Block, Const, Function, Op};
use rimage_snapshot::Snapshot;
use rimage_universe::well_known::class;
use rimage_universe::{Arith, Helper, Kind, MethodId, Storage, Universe};

use super::file::{FORMAT, Key, VERSION};
use super::virtual_calls;

const PROFILER: &str = "rimage/rt/Profiler";
/// These three constants must match those in the class `Profiler`.
const SLOTS: usize = 4;
const COUNT: char = '\u{1}';
const RECEIVERS: char = '\u{2}';

/// The program must have been analyzed with the option `is_instrumented`, which makes the profiler reachable.
pub fn instrument(universe: &mut Universe, snapshot: &mut Snapshot, program: &mut Program) {
    let note = universe.helper(Helper::NoteReceiver);
    let profiler = universe[note].owner;
    let mut bodies: Vec<&mut Function> =
        program.functions.values_mut().filter(|body| universe[body.method].owner != profiler).collect();

    let calls: usize = bodies.iter().map(|body| virtual_calls(body).len()).sum();
    let blocks: usize = bodies.iter().map(|body| body.blocks.len()).sum();
    let counts = snapshot.new_array(universe, "long", repeat_n(Const::Long(0), blocks + calls * SLOTS));
    let classes = snapshot.new_array(universe, class!(Class), repeat_n(Const::Null, calls * SLOTS));
    let mut counter = Counter { counts, note, next_count: 0, next_class: 0 };
    let mut outline = format!("{FORMAT}\t{VERSION}\n");
    for body in &mut bodies {
        let (Key { name, fingerprint }, calls) = (Key::of(universe, body), virtual_calls(body));
        let (blocks, receivers) = (COUNT.to_string().repeat(body.blocks.len()), format!("call{RECEIVERS}\n"));
        _ = write!(outline, "method\t{name}\t{fingerprint:x}{blocks}\n{}", receivers.repeat(calls.len()));
        counter.add_to(body, &calls);
    }
    let outline = Const::Object(snapshot.new_bytes(universe, (outline + "end\n").as_bytes()));
    for (field, value) in [("counts", counts), ("classes", classes), ("outline", outline)] {
        snapshot.set_static(universe, PROFILER, field, value);
    }
}

/// Assigns the elements of the counter arrays, in the order in which the outline of the profile lists them.
struct Counter {
    counts: Const,
    note: MethodId,
    next_count: usize,
    next_class: usize,
}

impl Counter {
    fn add_to(&mut self, function: &mut Function, calls: &[(Block, usize)]) {
        let first_of_calls = self.next_count + function.blocks.len();
        for (number, &(block, at)) in calls.iter().enumerate().rev() {
            let call = function[function[block].insts[at]].clone();
            let [count, class] = [first_of_calls, self.next_class]
                .map(|first| function.constant(Const::Int((first + number * SLOTS) as i32)));
            let note = function.create(Op::Call(self.note), &[call.args[0], count, class], None, call.pos);
            function[block].insts.insert(at, note);
        }
        let (counts, one) = (function.constant(self.counts), function.constant(Const::Long(1)));
        for (block, index) in function.blocks.keys().zip(self.next_count..) {
            let (index, pos) = (function.constant(Const::Int(index as i32)), Function::START);
            let old = function.create(Op::ArrayLoad(Storage::Long), &[counts, index], Some(Kind::Long), pos);
            let new = function.create(Op::Arith(Arith::Add), &[old, one], Some(Kind::Long), pos);
            let store = function.create(Op::ArrayStore(Storage::Long), &[counts, index, new], None, pos);
            let at = usize::from(function[block].insts.first().is_some_and(|&first| function[first].op == Op::Caught));
            function[block].insts.splice(at..at, [old, new, store]);
        }
        self.next_count = first_of_calls + calls.len() * SLOTS;
        self.next_class += calls.len() * SLOTS;
    }
}
