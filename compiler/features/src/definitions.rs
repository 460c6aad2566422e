//! Finds the first call by which a program can define a class at run time, and so needs an open image.

use rimage_analysis::{Access, Reached};
use rimage_universe::{Insn, MethodId, Origin, Phase, Universe};

/// The JDK's methods that define classes, by their class and the start of their name and descriptor. The JDK's own
/// calls of them do not count, since a closed image has substitutes for those that programs commonly reach.
const DEFINERS: [(&str, &str); 16] = [
    ("java/lang/ClassLoader", "defineClass("),
    ("java/security/SecureClassLoader", "defineClass("),
    ("java/net/URLClassLoader", "<init>"),
    ("java/net/URLClassLoader", "newInstance"),
    ("java/lang/ModuleLayer", "defineModules"),
    ("java/lang/invoke/MethodHandles$Lookup", "define"),
    ("java/lang/invoke/LambdaMetafactory", "metafactory"),
    ("java/lang/invoke/LambdaMetafactory", "altMetafactory"),
    ("java/lang/invoke/StringConcatFactory", "makeConcat"),
    ("java/lang/invoke/MethodHandleProxies", "asInterfaceInstance"),
    (XSLT, "newTemplates"),
    (XSLT, "newTransformer(L"),
    (XSLT, "newTransformerHandler(L"),
    (XSLT, "newXMLFilter"),
    ("jdk/jshell/JShell$Builder", "build"),
    ("jdk/jshell/JShell", "create"),
];
const XSLT: &str = "com/sun/org/apache/xalan/internal/xsltc/trax/TransformerFactoryImpl";

/// Whoever runs `javac`, it loads the processors that it finds in the jars that it is given.
const PROCESSORS: (&str, &str) = ("com/sun/tools/javac/processing/JavacProcessingEnvironment", "initProcessorLoader");

#[derive(Default)]
pub struct Definitions {
    /// The definers that are reachable, each with the method that it is or was inlined into.
    reached: Vec<(MethodId, MethodId)>,
}

fn is(universe: &Universe, method: MethodId, (class, start): (&str, &str)) -> bool {
    let data = &universe[method];
    *universe[data.owner].name == *class && format!("{}{}", data.name, data.descriptor).starts_with(start)
}

impl Definitions {
    /// Describes the call, once there is one.
    pub fn find(&mut self, access: &mut Access, news: &[Reached]) -> Option<String> {
        let universe = access.universe();
        for host in news.iter().filter_map(|&it| if let Reached::Method(method) = it { Some(method) } else { None }) {
            for method in access.ingredients(host) {
                if is(universe, method, PROCESSORS) {
                    return Some("javac can load annotation processors".into());
                }
                self.reached.extend(DEFINERS.iter().any(|&it| is(universe, method, it)).then_some((method, host)));
            }
        }
        self.reached.iter().find_map(|&(definer, host)| {
            let hosts = if host == definer { access.callers(definer) } else { vec![host] };
            let methods = Vec::from_iter(hosts.into_iter().flat_map(|host| access.ingredients(host)));
            let universe = access.parts().0;
            let caller = methods.into_iter().filter(|&it| is_own_caller(universe, it, definer)).min()?;
            Some(format!("{} calls {}", universe.describe_method(caller), universe.describe_method(definer)))
        })
    }
}

/// Whether the method is the application's, and its bytecode calls the definer or a method that this overrides.
fn is_own_caller(universe: &mut Universe, method: MethodId, definer: MethodId) -> bool {
    universe[universe[method].owner].origin == Origin::Application
        && universe.code(method, Phase::Run).insns.iter().any(|insn| match *insn {
            Insn::InvokeStatic(callee) | Insn::InvokeDirect(callee) => callee == definer,
            Insn::InvokeVirtual(callee) | Insn::InvokeInterface { method: callee, .. } => {
                universe[callee].name == universe[definer].name
            }
            _ => false,
        })
}
