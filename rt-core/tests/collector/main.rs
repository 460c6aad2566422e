//! The collector and the native allocator, on a fake platform.

mod fake;
mod model;

use std::sync::atomic::Ordering;

use fake::{DISCOVERED, FakePlatform, HAS_QUEUE, REFERENT, Type};
use model::{FIRST_FREE, IN_IMAGE, Model, NULL};
use rt_core::heap::{MIN_SIZE, Settings};
use rt_core::native_memory::NativeMemory;

const MIB: usize = 1 << 20;
const ROOTS: usize = 24;
const A: usize = FIRST_FREE;
const B: usize = FIRST_FREE + 1;
const C: usize = FIRST_FREE + 2;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

fn churn(seed: u64, size: usize, settings: Settings, steps: usize) {
    let platform = FakePlatform::default();
    let (mut model, mut random) = (Model::new(&platform, size, settings, ROOTS), Random(seed));
    for step in 0..steps {
        let (root, any) = (FIRST_FREE + random.below(ROOTS - FIRST_FREE), random.below(ROOTS));
        let edge = (model.edge_count(any) > 0).then(|| random.below(model.edge_count(any)));
        match (random.below(1000), edge) {
            (0..400, _) => {
                let ty =
                    [Type::Node, Type::Node, Type::Empty, Type::Wide, Type::Bytes, Type::References][random.below(6)];
                let longest = if random.below(100) == 0 { size / 24 } else { 40 };
                if model.allocate(root, ty, random.below(longest) as u32) && model.edge_count(root) > 0 {
                    model.initialize(root, random.below(model.edge_count(root)), any);
                }
            }
            (400..750, Some(edge)) => model.store(any, edge, random.below(ROOTS)),
            (750..997, Some(edge)) => model.load(root, any, edge),
            (997..999, _) => model.collect(false),
            (999, _) if random.below(4) == 0 => {
                model.collect(true);
                let padding = model.heap.used() - model.verify();
                assert!(padding == 0 || settings.stress != 0 && padding < 512, "only live objects remain");
            }
            _ => {}
        }
        if step % 500 == 0 {
            model.verify();
        }
    }
    model.verify();
    let collections = model.heap.collections();
    assert!(collections.young > 0 && collections.full > 0, "seed {seed}: {collections:?}");
}

#[test]
fn random_graphs_survive() {
    (0..6).for_each(|seed| churn(seed, 4 * MIB, Settings::default(), 30_000));
}

#[test]
fn random_graphs_survive_in_a_heap_that_keeps_filling_up() {
    (10..22).for_each(|seed| churn(seed, MIN_SIZE, Settings::default(), 30_000));
}

#[test]
fn random_graphs_survive_with_a_tiny_young_space() {
    (30..34)
        .for_each(|seed| churn(seed, 2 * MIB, Settings { young_size: Some(64 << 10), ..Settings::default() }, 30_000));
}

#[test]
fn random_graphs_survive_stress() {
    for stress in [1, 3, 50] {
        churn(stress as u64, MIN_SIZE, Settings { stress, verifies: true, ..Settings::default() }, 6_000);
    }
}

#[test]
fn stress_moves_even_old_objects_and_poisons_what_they_leave() {
    let platform = FakePlatform::default();
    let mut model = Model::new(&platform, MIB, Settings { stress: 1, ..Settings::default() }, ROOTS);
    model.allocate(A, Type::Node, 0);
    let young = model.reference(A);
    model.allocate(B, Type::Node, 0);
    assert_eq!(model.heap.memory().read::<u32>(young), 0xdbdb_dbdb);
    for _ in 0..10 {
        let before = model.reference(A);
        model.collect(true);
        assert_ne!(model.reference(A), before);
    }
}

/// Each link has a side branch that waits on the mark stack, far more of them than it holds.
#[test]
fn a_deep_graph_overflows_the_mark_stack_and_survives() {
    for (next, side) in [(0, 1), (1, 0)] {
        let platform = FakePlatform::default();
        let mut model = Model::new(&platform, 2 * MIB, Settings::default(), ROOTS);
        for _ in 0..25_000 {
            assert!(model.allocate(C, Type::Empty, 0) && model.allocate(B, Type::Node, 0));
            model.initialize(B, 0, C);
            assert!(model.allocate(C, Type::Node, 0));
            model.initialize(C, next, A);
            model.initialize(C, side, B);
            model.assign(A, C);
        }
        model.collect(true);
        assert_eq!((model.verify(), model.heap.used()), (25_000 * 56, 25_000 * 56));
    }
}

#[test]
fn nearly_all_of_the_heap_can_be_live_and_it_recovers_from_being_full() {
    let platform = FakePlatform::default();
    let mut model = Model::new(&platform, MIB, Settings::default(), ROOTS);
    for _ in 0..3 {
        while model.allocate(B, Type::Node, 0) {
            model.initialize(B, 0, A);
            model.assign(A, B);
        }
        assert!(model.verify() > MIB / 100 * 95);
        assert!(model.allocate(C, Type::Bytes, 4000), "there is room for the error");
        [A, B, C].into_iter().for_each(|root| model.assign(root, NULL));
        assert!(model.allocate(A, Type::Bytes, MIB as u32 / 10 * 9));
        model.assign(A, NULL);
    }
}

#[test]
fn sizes_that_wrap_in_32_bits_fail() {
    let platform = FakePlatform::default();
    let mut model = Model::new(&platform, MIB, Settings::default(), ROOTS);
    for length in [1 << 30, (1 << 30) + 1, i32::MAX as u32] {
        assert!(!model.allocate(A, Type::References, length));
    }
}

#[test]
fn the_heap_grows_with_live_data_and_gives_memory_back() {
    let platform = FakePlatform::default();
    let mut model = Model::new(&platform, 256 * MIB, Settings { young_size: Some(MIB), ..Settings::default() }, ROOTS);
    let small = model.heap.size();
    for edge in 0..30 {
        assert!(model.allocate(A, Type::Bytes, MIB as u32));
        model.store(IN_IMAGE, edge, A);
    }
    assert!((30 * MIB..70 * MIB).contains(&model.heap.size()) && small < 10 * MIB);
    model.assign(A, NULL);
    (0..30).for_each(|edge| model.store(IN_IMAGE, edge, NULL));
    model.collect(true);
    assert_eq!(model.heap.size(), small);
    assert!(platform.discarded.load(Ordering::Relaxed) > 20 * MIB);
    assert!(model.allocate(A, Type::Bytes, 20 << 20));
}

/// Makes `A` a reference, with a queue, to a new array in `B`. The model knows nothing of the referent.
fn refer(model: &mut Model, ty: Type, length: u32) {
    assert!(model.allocate(B, Type::Bytes, length) && model.allocate(A, ty, 0));
    model.heap.memory().store(model.reference(A) + REFERENT, model.reference(B));
    model.heap.memory().write(model.reference(A) + HAS_QUEUE, 1u8);
}

fn referent(model: &Model) -> usize {
    model.heap.memory().load(model.reference(A) + REFERENT)
}

#[test]
fn a_weak_reference_follows_its_referent_and_is_pending_once_that_dies() {
    for is_full in [false, true] {
        let platform = FakePlatform::default();
        let mut model = Model::new(&platform, MIB, Settings { verifies: true, ..Settings::default() }, ROOTS);
        refer(&mut model, Type::Weak, 10);
        model.collect(is_full);
        assert_eq!((referent(&model), model.heap.has_pending()), (model.reference(B), false));
        model.assign(B, NULL);
        model.collect(is_full);
        model.collect(true);
        assert_eq!((referent(&model), model.heap.take_pending()), (0, model.reference(A)));
        assert_eq!(model.heap.memory().load(model.reference(A) + DISCOVERED), 0);
    }
}

#[test]
fn a_soft_reference_lasts_until_memory_runs_out() {
    let platform = FakePlatform::default();
    let mut model = Model::new(&platform, MIB, Settings::default(), ROOTS);
    refer(&mut model, Type::Soft, 600_000);
    model.assign(B, NULL);
    model.collect(false);
    model.collect(true);
    assert_ne!(referent(&model), 0);
    assert!(model.allocate(C, Type::Bytes, 600_000));
    assert_eq!(referent(&model), 0);
}

#[test]
fn a_containers_limit_shrinks_the_default_heap() {
    let mut platform = FakePlatform::default();
    platform.memory_limit = Some(8 * MIB);
    let mut model =
        Model::new(&platform, 64 * MIB, Settings { obeys_memory_limit: true, ..Settings::default() }, ROOTS);
    while model.allocate(B, Type::Wide, 0) {
        model.initialize(B, 0, A);
        model.assign(A, B);
    }
    assert!((3 * MIB..4 * MIB).contains(&model.verify()));
}

#[test]
fn a_refused_commit_fails_the_allocation_and_the_heap_grows_once_it_may() {
    let platform = FakePlatform::default();
    platform.commit_limit.store(MIB, Ordering::Relaxed);
    let mut model = Model::new(&platform, 64 * MIB, Settings { verifies: true, ..Settings::default() }, ROOTS);
    for limit in [MIB, 3 * MIB, 10 * MIB] {
        platform.commit_limit.store(limit, Ordering::Relaxed);
        while model.allocate(B, Type::Wide, 0) {
            model.initialize(B, 0, A);
            model.assign(A, B);
        }
        assert!((limit / 10 * 8..limit).contains(&model.verify()), "{} of {limit}", model.verify());
    }
}

#[test]
fn memory_is_committed_as_the_heap_grows() {
    let platform = FakePlatform::default();
    let mut model = Model::new(&platform, 512 * MIB, Settings::default(), ROOTS);
    assert!(model.allocate(A, Type::Node, 0));
    assert_eq!(platform.committed.load(Ordering::Relaxed), 32 * MIB);
    assert!(model.allocate(B, Type::Bytes, 40 * MIB as u32));
    assert!((80 * MIB..300 * MIB).contains(&platform.committed.load(Ordering::Relaxed)));
    assert!(model.verify() > 40 * MIB);
}

#[test]
#[should_panic(expected = "exited with 134")]
fn the_verifier_finds_a_missing_barrier() {
    let platform = FakePlatform::default();
    let mut model = Model::new(&platform, MIB, Settings { verifies: true, ..Settings::default() }, ROOTS);
    model.allocate(A, Type::Node, 0);
    model.initialize(IN_IMAGE, 0, A);
    model.collect(false);
}

#[test]
fn native_blocks_keep_their_contents_and_large_ones_go_back() {
    static PLATFORM: std::sync::LazyLock<FakePlatform> = std::sync::LazyLock::new(FakePlatform::default);
    let (mut memory, mut random, mut blocks) = (NativeMemory::new(&*PLATFORM), Random(1), Vec::new());
    for step in 0..5000usize {
        if step < 3000 && random.below(3) != 0 {
            let largest = if random.below(50) == 0 { 400_000 } else { 3000 };
            let size = random.below(largest);
            let block = memory.allocate(size).unwrap();
            assert_eq!(block.as_ptr() as usize % 16, 0);
            // SAFETY: the block has that size.
            unsafe { block.write_bytes(size as u8, size) };
            blocks.push((block, size));
        } else if !blocks.is_empty() {
            let (block, size) = blocks.swap_remove(random.below(blocks.len()));
            // SAFETY: the block is live, was filled above, and is now out of the list.
            unsafe {
                assert!(std::slice::from_raw_parts(block.as_ptr(), size).iter().all(|&byte| byte == size as u8));
                memory.free(block);
            }
        }
    }
    assert!(blocks.is_empty() && memory.allocate(usize::MAX - 8).is_none());
    assert!(PLATFORM.reservations.lock().unwrap().iter().all(|&(_, bytes)| bytes == 512 << 10));
}
