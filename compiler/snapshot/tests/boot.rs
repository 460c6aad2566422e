//! The Java half against the JDK that it patches.

use rimage_snapshot::{BootOptions, Snapshot};

#[test]
fn the_jdk_boots() {
    let mut universe = rimage_testkit::universe(&[]);

    let snapshot = Snapshot::boot(&mut universe, &BootOptions::default()).unwrap_or_else(|error| panic!("{error}"));

    let system = universe.loaded("java/lang/System").unwrap();
    let out = snapshot.static_value(&universe, universe.declared_field(system, "out").unwrap());
    assert_eq!(universe.java_name(snapshot.class_of(out.object().unwrap())), "java.io.PrintStream");
}

#[test]
fn library_classes_that_depend_on_the_run_are_left_to_it() {
    let mut universe = rimage_testkit::universe(&[]);
    let mut snapshot = Snapshot::boot(&mut universe, &BootOptions::default()).unwrap();
    for (name, cause) in [
        ("java/lang/Math$RandomNumberGeneratorHolder", "nanoTime"),
        ("java/lang/ProcessEnvironment", "envp"),
        ("java/time/Clock", "wallClock"),
        ("java/util/SplittableRandom", "needs the run"),
        ("java/util/concurrent/ThreadLocalRandom", "nanoTime"),
        ("java/util/concurrent/atomic/Striped64", "availableProcessors"),
        ("sun/nio/fs/DefaultFileSystemProvider", "user.dir"),
    ] {
        let class = universe.load(name).unwrap();
        assert!(!snapshot.initialize(&mut universe, class), "{name}");
        let reason = snapshot.deferral(class).unwrap();
        assert!(reason.contains(cause), "{name}: {reason}");
    }
}

#[test]
fn common_library_classes_commit() {
    let mut universe = rimage_testkit::universe(&[]);
    let mut snapshot = Snapshot::boot(&mut universe, &BootOptions::default()).unwrap();
    for name in [
        "java/io/File",
        "java/lang/Integer$IntegerCache",
        "java/lang/ThreadLocal",
        "java/math/BigDecimal",
        "java/nio/ByteBuffer",
        "java/time/LocalDate",
        "java/util/Formatter",
        "java/util/Locale",
        "java/util/Random",
        "java/util/Scanner",
        "java/util/concurrent/ConcurrentHashMap",
        "java/util/concurrent/ConcurrentLinkedQueue",
        "java/util/concurrent/atomic/AtomicReference",
        "java/util/regex/Pattern",
        "java/util/stream/StreamOpFlag",
        "jdk/internal/util/ByteArray",
    ] {
        let class = universe.load(name).unwrap();
        assert!(snapshot.initialize(&mut universe, class), "{name}: {}", snapshot.deferral(class).unwrap());
    }
}
