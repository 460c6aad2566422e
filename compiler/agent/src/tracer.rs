//! Decides which lookups to record, and keeps their facts.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use rimage_recording::{CallTree, Fact, Facts, Type};

use crate::callers::{Audience, Callers, Method, Role};
use crate::hooks::{Arguments, Hook};
use crate::jdk::Jdk;
use crate::jvm::{Jvmti, MethodId};
use crate::names::Vm;
use crate::options::{Origins, Recording};

/// The number of frames above the caller: the agent's native method and the hooked method.
const HOOK_FRAMES: usize = 2;
/// The batch sizes for reading a stack. The first is enough to find most callers, and the second holds most whole
/// stacks.
const FEW_FRAMES: usize = 3;
const MANY_FRAMES: usize = 128;

pub struct Tracer {
    pub jvmti: Jvmti,
    pub recording: Recording,
    callers: Callers,
    /// The main thread of the `java` launcher, whose lookup of the main method through JNI is not recorded.
    launcher: Option<ThreadId>,
    findings: Mutex<Findings>,
}

#[derive(Default)]
struct Findings {
    /// The facts, keyed by as much of the stack as the options ask for, innermost method first.
    facts: HashMap<Vec<MethodId>, BTreeSet<Fact>>,
    /// The names of the recorded bundles, with dots as separators.
    bundles: BTreeSet<String>,
}

impl Tracer {
    /// This must be called on the thread that starts the JVM.
    pub fn new(jvmti: Jvmti, jdk: Jdk, recording: Recording) -> Tracer {
        let launcher = jvmti.property(c"sun.java.launcher").filter(|name| name == "SUN_STANDARD");
        let launcher = launcher.map(|_| thread::current().id());
        Tracer { jvmti, recording, callers: Callers::new(jdk), launcher, findings: Mutex::default() }
    }

    pub fn hooked_call<'a>(&self, vm: Vm<'a>, hook: &Hook, arguments: Arguments<'a>) -> Option<()> {
        if hook.audience == Audience::ExplicitLoad {
            let frame = self.jvmti.stack(HOOK_FRAMES, 1).next()?;
            self.callers.asks_for_class(vm, frame, || vm.jni.text(arguments[0]?))?.then_some(())?;
        }
        self.record(vm, hook.audience, || (hook.handler)(vm, arguments))
    }

    /// Records the facts of a lookup that the current thread makes, unless the filters exclude it.
    pub fn record(&self, vm: Vm, audience: Audience, facts: impl FnOnce() -> Option<Vec<Fact>>) -> Option<()> {
        let depth = if audience == Audience::NativeCode { 0 } else { HOOK_FRAMES };
        let caller = self.callers.find(vm, self.jvmti.stack(depth, FEW_FRAMES), audience)?;
        let counts_for_jdk = match &caller.method {
            Some((_, method)) => self.interest(method, audience)?,
            None => (self.launcher != Some(thread::current().id())).then_some(true)?,
        };
        let facts = facts()?;
        if !counts_for_jdk && facts.iter().all(|fact| self.callers.jdk.owns(fact)) {
            return None;
        }
        let stack = match self.recording.origins {
            Origins::None => Vec::new(),
            Origins::Caller => caller.method.iter().map(|(id, _)| *id).collect(),
            Origins::Stack => {
                self.jvmti.stack(depth.saturating_sub(1), MANY_FRAMES).map(|frame| frame.method).collect()
            }
        };
        // The methods' names are fetched now, because the writer thread is not attached to the JVM.
        if !self.findings.lock().ok()?.facts.contains_key(&stack) {
            stack.iter().for_each(|&method| drop(self.callers.method(vm, method)));
        }
        let mut findings = self.findings.lock().ok()?;
        if !(caller.is_loading_bundle && facts.iter().all(|fact| findings.is_part_of_bundle(fact))) {
            findings.add(stack, facts);
        }
        Some(())
    }

    /// Returns `None` if none of this caller's lookups are recorded. Otherwise returns whether its lookups of the JDK's
    /// own classes and resources are recorded too.
    fn interest(&self, caller: &Method, audience: Audience) -> Option<bool> {
        let filters = &self.recording;
        let is_included = filters.callers.decide(&caller.class);
        match caller.role {
            _ if is_included == Some(false) => None,
            Role::Application => Some(true),
            Role::Machinery if filters.hides_machinery => None,
            _ if is_included.is_some() || !filters.hides_jdk || audience == Audience::Anyone => Some(true),
            _ => (audience != Audience::Application).then_some(false),
        }
    }

    /// Returns everything that has been recorded so far. This makes no call into the JVM.
    pub fn findings(&self) -> CallTree {
        let recorded = self.findings.lock().map(|findings| findings.facts.clone()).unwrap_or_default();
        let mut tree = CallTree::default();
        for (stack, facts) in recorded {
            let mut facts: Facts = facts.into_iter().collect();
            facts.filter(&self.recording.accesses);
            let methods: Vec<Arc<Method>> =
                stack.iter().rev().filter_map(|&id| self.callers.known_method(id)).collect();
            if facts != Facts::default() {
                tree.insert(methods.iter().filter_map(|method| method.label.as_deref()), facts);
            }
        }
        tree
    }
}

impl Findings {
    fn add(&mut self, stack: Vec<MethodId>, facts: Vec<Fact>) {
        for fact in &facts {
            if let Fact::Bundle { name, .. } = fact {
                self.bundles.insert(name.replace('/', "."));
            }
        }
        self.facts.entry(stack).or_default().extend(facts);
    }

    /// Returns whether the fact names a class or a file of a recorded bundle. Such a fact is redundant, since the
    /// bundle's entry covers every locale.
    fn is_part_of_bundle(&self, fact: &Fact) -> bool {
        let name = match fact {
            Fact::Type(Type::Named(name), _) => name.clone(),
            Fact::Resource { glob, .. } => glob.strip_suffix(".properties").unwrap_or_default().replace('/', "."),
            _ => return false,
        };
        let mut variants = self.bundles.iter().filter_map(|bundle| name.strip_prefix(bundle));
        variants.any(|locale| locale.is_empty() || locale.starts_with('_'))
    }
}
