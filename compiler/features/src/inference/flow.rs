//! Follows values backwards, from the arguments of unresolved lookups to the classes and texts that they come from.
//!
//! The graph has a node for each parameter, result and field of the application, and for each value that the search
//! meets. A demand moves from a node to the nodes that supply it. Each method is indexed once, and each node takes each
//! bit of a demand once, so the work is linear in the size of the application.
//!
//! Three simplifications keep the search short:
//! - A value whose declared type belongs to the application ends it. The value stands for every instantiated subtype.
//! - The search does not enter the JDK. What a method of the JDK returns comes from its receiver or its arguments.
//! - A collection, an array or a `StringBuilder` is one node with all that is put into it.
//!
//! The search is not sound. What it misses fails loudly at run time.

use rimage_analysis::Access;
use rimage_ir::{Check, Const, Function, ObjId, Op, Terminator, Value};
use rimage_rules::Meaning;
use rimage_universe::well_known::class;
use rimage_universe::well_known::reflective::Lookup;
use rimage_universe::{
    ClassId, FieldId, Flags, Insn, Kind, Literal, MethodId, Origin, Phase, Shape, Storage, Universe,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::{Demand, Uses};
use crate::arguments::incoming;

/// A method of the JDK whose name starts so puts its arguments into its receiver.
const MUTATORS: [&str; 10] = ["<init>", "add", "append", "compute", "insert", "merge", "offer", "push", "put", "set"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Value(MethodId, Value),
    /// A receiver is parameter 0.
    Parameter(MethodId, u8),
    Result(MethodId),
    Field(FieldId),
    Object(ObjId),
    /// The mirrors that the application hands to the JDK, which may pass them to a callback of the application.
    Callback,
}

/// Where a search ends.
pub enum Source {
    /// The class's mirror.
    Literal(ClassId),
    /// An instance of exactly this class.
    Instance(ClassId),
    /// An instance of this type or of a subtype.
    Subtypes(ClassId),
    /// The class of an object, about which its declared type says nothing.
    AnyInstance,
    /// The type of an unknown annotation.
    AnnotationType,
    /// The result of a lookup by a name that is not constant.
    FoundByName,
    Text(String),
    /// A value that reaches the making of a proxy, with the values that its method puts into it.
    Proxied(MethodId, Value, Vec<Value>),
}

#[derive(Default)]
pub struct Flow {
    suppliers: FxHashMap<Node, Vec<Node>>,
    demands: FxHashMap<Node, Demand>,
    /// Each node with the part of its demand that it has not passed on yet.
    pending: Vec<(Node, Demand)>,
    /// The type that a value is cast to, if the method makes no other test of its type.
    casts: FxHashMap<(MethodId, Value), ClassId>,
    pub found: Vec<(Source, Demand)>,
    /// The node whose demand is being passed on.
    consumer: Option<Node>,
    /// The nodes that have passed [`Uses::ORIGIN`] to each node. The answer goes back along these edges.
    consumers: FxHashMap<Node, Vec<Node>>,
    by_name: FxHashSet<Node>,
    /// The nodes that can be a class found by name, and that nobody has taken yet.
    pub found_by_name: Vec<Node>,
}

pub fn is_application(universe: &Universe, class: ClassId) -> bool {
    universe[class].origin == Origin::Application
}

/// A class of the application that extends a concrete collection, as a `Provider` does, is not one. It has its own
/// purpose, and keeps its elements through the JDK's methods.
pub fn is_collection(universe: &Universe, class: ClassId) -> bool {
    let is_concrete = |it: ClassId| it != universe.known().object && !universe[it].flags.has(Flags::ABSTRACT);
    [class!(Collection), class!(Map), class!(MapEntry), class!(Iterator)].iter().any(|it| universe.extends(class, it))
        && !(is_application(universe, class)
            && universe.superclasses(class).any(|it| !is_application(universe, it) && is_concrete(it)))
}

/// The class with this name, or the innermost element type of that array class.
pub fn element_class(universe: &Universe, name: &str) -> Option<ClassId> {
    let element = name.trim_start_matches('[');
    universe.loaded(if element.len() < name.len() { element.strip_prefix('L')?.strip_suffix(';')? } else { name })
}

/// Whether the search goes on past a value of this type. Only such a value can hold classes other than its own.
fn is_carrier(universe: &Universe, class: ClassId) -> bool {
    !is_application(universe, class)
        || [class!(Collection), class!(Map), class!(MapEntry), class!(Iterator), class!(Type)]
            .iter()
            .any(|it| universe.extends(class, it))
}

/// Whether the search treats the method as it treats the JDK's, and does not look at its code.
fn is_opaque(universe: &Universe, method: MethodId) -> bool {
    let owner = universe[method].owner;
    !is_application(universe, owner) || is_collection(universe, owner)
}

/// The name of an argument's declared type.
fn argument_type(universe: &Universe, method: MethodId, index: usize) -> &str {
    let method = &universe[method];
    index
        .checked_sub(usize::from(!method.is_static()))
        .map_or(&universe[method.owner].name, |it| &method.params[it].name)
}

/// The node of the container that a value is, or that it was taken from.
fn container(universe: &Universe, function: &Function, mut value: Value) -> Node {
    loop {
        let inst = &function[value];
        value = match inst.op {
            Op::GetField(field) | Op::GetStatic(field) if is_application(universe, universe[field].owner) => {
                return Node::Field(field);
            }
            Op::Const(Const::Object(object)) => return Node::Object(object),
            Op::GetField(_) | Op::ArrayLoad(_) => inst.args[0],
            Op::Call(callee) | Op::CallVirtual(callee)
                if is_opaque(universe, callee) && !universe[callee].is_static() =>
            {
                inst.args[0]
            }
            Op::Call(callee) | Op::CallVirtual(callee) if !is_opaque(universe, callee) => return Node::Result(callee),
            _ => return Node::Value(function.method, value),
        };
    }
}

/// The declarations in supertypes that the method overrides.
pub fn overridden(universe: &Universe, method: MethodId) -> impl Iterator<Item = MethodId> {
    let declared = &universe[method];
    let can_override = !declared.flags.has(Flags::STATIC | Flags::PRIVATE) && &*declared.name != "<init>";
    let supertypes = if can_override { universe.hierarchy(declared.owner) } else { Vec::new() };
    supertypes.into_iter().skip(1).filter_map(|it| universe.declared_method(it, &declared.name, &declared.descriptor))
}

impl Flow {
    /// Records what a reachable method of the application supplies to parameters, results, fields and containers.
    pub fn index(&mut self, access: &Access, method: MethodId) {
        let (universe, function) = (access.universe(), access.body(method));
        if is_opaque(universe, method) {
            return;
        }
        let mut tested = Vec::new();
        for inst in function.blocks.values().flat_map(|block| &block.insts).map(|&it| &function[it]) {
            let into = |index: usize| container(universe, function, inst.args[index]);
            match inst.op {
                Op::Check(Check::Cast(class)) => {
                    tested.extend(
                        self.casts
                            .insert((method, inst.args[0]), class)
                            .filter(|&it| it != class)
                            .map(|_| inst.args[0]),
                    );
                }
                Op::InstanceOf(_) | Op::HasClass(_) => tested.push(inst.args[0]),
                Op::PutField(field) if !is_application(universe, universe[field].owner) => {
                    self.supply_value(function, into(0), inst.args[1]);
                }
                Op::PutField(field) | Op::PutStatic(field) => {
                    self.supply_value(function, Node::Field(field), inst.args[inst.args.len() - 1]);
                }
                Op::ArrayStore(Storage::Ref) => self.supply_value(function, into(0), inst.args[2]),
                Op::Call(callee) | Op::CallVirtual(callee) => self.index_call(access, function, callee, &inst.args),
                _ => {}
            }
        }
        for value in tested {
            self.casts.remove(&(method, value));
        }
        for block in function.blocks.values() {
            if let Terminator::Return(Some(value)) = block.terminator {
                self.supply_value(function, Node::Result(method), value);
            }
        }
        self.link_overridden(universe, method);
    }

    fn index_call(&mut self, access: &Access, function: &Function, callee: MethodId, args: &[Value]) {
        let universe = access.universe();
        let name = &*universe[callee].name;
        if !is_opaque(universe, callee) {
            for (index, &arg) in (0..).zip(args) {
                let declared = element_class(universe, argument_type(universe, callee, index.into()));
                if declared.is_some_and(|class| is_carrier(universe, class)) {
                    self.supply_value(function, Node::Parameter(callee, index), arg);
                }
            }
            return;
        }
        // `System.arraycopy` has been inlined down to the runtime's method.
        if name.starts_with("copy")
            && args.len() > 2
            && *universe[universe[callee].owner].name == *"rimage/rt/ArrayAccess"
        {
            self.supply_value(function, container(universe, function, args[2]), args[0]);
        } else if args.len() > 1 && MUTATORS.iter().any(|prefix| name.starts_with(prefix)) {
            let receiver = container(universe, function, args[0]);
            args[1..].iter().for_each(|&arg| self.supply_value(function, receiver, arg));
        }
        // These are the calls that hand their key to a function, as `ClassValue.get` and `Map.computeIfAbsent` do.
        if name.starts_with("compute")
            || ["accept", "apply"].contains(&name)
            || *universe[universe[callee].owner].name == *class!(ClassValue)
        {
            args.iter().skip(1).take(1).for_each(|&key| self.supply_value(function, Node::Callback, key));
        }
    }

    /// Connects a method with the declarations that calls of it can name.
    fn link_overridden(&mut self, universe: &Universe, method: MethodId) {
        let declared = &universe[method];
        for overridden in overridden(universe, method) {
            let supertype = universe[overridden].owner;
            if is_application(universe, supertype) {
                self.supply(Node::Result(overridden), Node::Result(method));
                for index in 1..=declared.params.len() as u8 {
                    self.supply(Node::Parameter(method, index), Node::Parameter(overridden, index));
                }
            } else if supertype != universe.known().object && !declared.params.is_empty() {
                self.supply(Node::Parameter(method, 1), Node::Callback);
            }
        }
    }

    fn supply_value(&mut self, function: &Function, node: Node, value: Value) {
        if function.kind(value) == Kind::Ref && function.as_const(value) != Some(Const::Null) {
            self.supply(node, Node::Value(function.method, value));
        }
    }

    fn supply(&mut self, node: Node, supplier: Node) {
        self.suppliers.entry(node).or_default().push(supplier);
        if let Some(&demand) = self.demands.get(&node) {
            self.consumer = Some(node);
            self.demand(supplier, demand);
            self.consumer = None;
        }
    }

    pub fn demand(&mut self, node: Node, demand: Demand) {
        if !demand.is_empty() {
            let new = self.demands.entry(node).or_default().grow(demand);
            self.pending.extend((!new.is_empty()).then_some((node, new)));
        }
        if let Some(consumer) = self.consumer.filter(|_| demand.of_class.contains(Uses::ORIGIN)) {
            self.consumers.entry(node).or_default().push(consumer);
            if self.by_name.contains(&node) {
                self.mark_by_name(consumer);
            }
        }
    }

    /// The node will appear in `found_by_name` if it can be a class that is found by name, or a member of one.
    pub fn ask_origin(&mut self, node: Node) {
        self.demand(node, Demand::class(Uses::ORIGIN));
    }

    fn mark_by_name(&mut self, node: Node) {
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if self.by_name.insert(node) {
                self.found_by_name.push(node);
                pending.extend(self.consumers.get(&node).into_iter().flatten());
            }
        }
    }

    /// Continues the searches that have waited for this object, or that read one of its fields.
    pub fn object_reached(&mut self, access: &Access, object: ObjId) {
        if let Some(&demand) = self.demands.get(&Node::Object(object)) {
            self.pending.push((Node::Object(object), demand));
        }
        let (universe, class) = (access.universe(), access.snapshot().class_of(object));
        for field in universe.instance_fields(class).filter(|_| is_application(universe, class)) {
            if let Some(&demand) = self.demands.get(&Node::Field(field)) {
                self.demand_field_of(access, object, field, demand);
            }
        }
    }

    /// Passes demands on until none is new.
    pub fn solve(&mut self, access: &mut Access) {
        while let Some((node, demand)) = self.pending.pop() {
            self.consumer = Some(node);
            if let (Node::Value(method, value), true) = (node, demand.of_class.intersects(Uses::PROXY_CALLS)) {
                let elements = self.suppliers.get(&node).into_iter().flatten();
                let elements =
                    elements.filter_map(|it| if let Node::Value(_, value) = *it { Some(value) } else { None });
                self.found.push((Source::Proxied(method, value, elements.collect()), demand));
            }
            let demand = match node {
                Node::Value(method, value) => self.expand_value(access, method, value, demand),
                Node::Field(field) => self.expand_field(access, field, demand),
                Node::Object(object) => self.expand_object(access, object, demand),
                Node::Parameter(..) | Node::Result(_) | Node::Callback => demand,
            };
            for supplier in self.suppliers.get(&node).cloned().unwrap_or_default() {
                self.demand(supplier, demand);
            }
        }
        self.consumer = None;
    }

    /// Returns the part of the demand that goes on past the value, as the next two methods do.
    fn expand_value(&mut self, access: &mut Access, method: MethodId, value: Value, mut demand: Demand) -> Demand {
        let (universe, function) = (access.universe(), access.body(method));
        let inst = &function[value];
        let parameter = function[Function::ENTRY].params.iter().position(|&it| it == value);
        let declared = match inst.op {
            Op::Param => parameter.map(|index| argument_type(universe, method, index)),
            Op::GetField(field) | Op::GetStatic(field) => Some(&*universe[field].ty.name),
            Op::Call(callee) | Op::CallVirtual(callee) => universe[callee].result.as_ref().map(|ty| &*ty.name),
            _ => None,
        };
        // A method casts its own parameter only on some paths, unless it is a bridge or a lambda's adapter.
        let trusts_cast = parameter.is_none()
            || universe[method].flags.has(Flags::SYNTHETIC)
            || universe[universe[method].owner].is_hidden;
        let cast = self.casts.get(&(method, value)).filter(|_| trusts_cast).map(|&class| &*universe[class].name);
        if let Some(class) = cast.or(declared).and_then(|name| element_class(universe, name)) {
            if class == universe.known().string {
                demand.of_class = Uses::empty();
            } else if class != universe.known().object && class != universe.known().class {
                self.found.push((Source::Subtypes(class), demand));
            }
            if !is_carrier(universe, class) {
                return Demand::default();
            }
        }
        if matches!(inst.op, Op::New(class) if universe.extends(class, class!(Appendable)))
            && !demand.of_name.is_empty()
        {
            demand.of_name |= Uses::PIECE;
        }
        let operand = |value: Value| Node::Value(method, value);
        let sources: Vec<Node> = match inst.op {
            Op::Const(Const::Object(object)) => vec![Node::Object(object)],
            Op::Param => match parameter {
                Some(index) => vec![Node::Parameter(method, index as u8)],
                None => incoming(function, value).into_iter().map(operand).collect(),
            },
            Op::Select => inst.args[1..].iter().copied().map(operand).collect(),
            Op::GetField(field) | Op::GetStatic(field) if is_application(universe, universe[field].owner) => {
                vec![Node::Field(field)]
            }
            Op::GetClass => {
                self.found.push((Source::AnyInstance, demand));
                vec![operand(inst.args[0])]
            }
            Op::GetField(_) | Op::ArrayLoad(_) | Op::Clone => vec![operand(inst.args[0])],
            Op::New(class) => self.instance(universe, class, demand),
            Op::Call(callee) | Op::CallVirtual(callee) => {
                let args: Vec<Value> = inst.args.iter().copied().filter(|&it| function.kind(it) == Kind::Ref).collect();
                self.expand_call(access, method, callee, &args, demand);
                Vec::new()
            }
            _ => Vec::new(),
        };
        sources.into_iter().for_each(|source| self.demand(source, demand));
        demand
    }

    /// A lambda stands for its results, and any other object for its class.
    fn instance(&mut self, universe: &Universe, class: ClassId, demand: Demand) -> Vec<Node> {
        if universe[class].is_hidden {
            return universe[class].methods.iter().map(|&method| Node::Result(method)).collect();
        }
        self.found.push((Source::Instance(class), demand));
        // A generic type that the application implements holds its parts in fields.
        let is_type = is_application(universe, class) && universe.extends(class, class!(Type));
        let parts = universe.instance_fields(class).filter(|_| is_type).map(Node::Field);
        // An anonymous class often does a lambda's job.
        let is_local = universe[class].nesting.as_ref().is_some_and(|it| it.enclosing.is_some());
        let methods = universe[class].methods.iter().filter(|_| is_local && is_application(universe, class));
        let callbacks = methods.filter(|&&it| overridden(universe, it).any(|it| is_opaque(universe, it)));
        parts.chain(callbacks.map(|&method| Node::Result(method))).collect()
    }

    /// `args` are the call's references.
    fn expand_call(
        &mut self,
        access: &mut Access,
        caller: MethodId,
        callee: MethodId,
        args: &[Value],
        mut demand: Demand,
    ) {
        let universe = access.universe();
        let (declared, operand) = (&universe[callee], |value: Value| Node::Value(caller, value));
        let lookup = |it: &Meaning| if let Meaning::Reflective(api) = it { Some(api.lookup) } else { None };
        let uses = demand.of_class - Uses::ORIGIN;
        match universe.about_method(callee).iter().find_map(lookup) {
            Some(Lookup::ClassByName(_)) => {
                self.found.push((Source::FoundByName, demand));
                self.consumer.into_iter().for_each(|it| self.mark_by_name(it));
                return args.iter().for_each(|&arg| self.demand(operand(arg), Demand::name(uses)));
            }
            // The program goes on to the types of these members.
            Some(Lookup::Members(kind, ..)) if !uses.is_empty() => demand.of_class |= Uses::of_kind(kind),
            _ => {}
        }
        if &*declared.name == "annotationType" {
            self.found.push((Source::AnnotationType, demand));
        }
        if *universe[declared.owner].name == *class!(Method) && uses.contains(Uses::CONSTRUCTORS) {
            demand.of_class |= Uses::SIGNATURE_TYPES;
        }
        let result = declared.result.as_ref().and_then(|ty| universe.loaded(&ty.name));
        let makes_collection = declared.is_static() && result.is_some_and(|class| is_collection(universe, class));
        if !is_opaque(universe, callee) {
            self.demand(Node::Result(callee), demand);
            if !makes_collection {
                return;
            }
        }
        let joins = ["concat", "format", "simpleConcat"].contains(&&*declared.name);
        let is_concatenation =
            universe[declared.owner].origin == Origin::Runtime && declared.flags.has(Flags::SYNTHETIC);
        if (joins || is_concatenation) && !demand.of_name.is_empty() {
            demand.of_name |= Uses::PIECE;
        }
        // The argument of a method such as `Map.get` is only a key.
        let has_key = !declared.is_static() && ["get", "remove"].contains(&&*declared.name);
        args.iter().take(if has_key { 1 } else { args.len() }).for_each(|&arg| self.demand(operand(arg), demand));
        // The constant parts of a concatenation are in the method that the compiler wrote for it.
        if is_concatenation {
            let universe = access.parts().0;
            for insn in &universe.code(callee, Phase::Run).insns {
                if let Insn::Const(Literal::String(text)) = *insn {
                    self.found.push((Source::Text(String::from_utf16_lossy(&universe[text])), demand));
                }
            }
        }
    }

    fn expand_field(&mut self, access: &Access, field: FieldId, demand: Demand) -> Demand {
        let universe = access.universe();
        if !universe[field].flags.has(Flags::STATIC) {
            for &class in access.subtypes(universe[field].owner) {
                access.objects_of(class).iter().for_each(|&object| self.demand_field_of(access, object, field, demand));
            }
        } else if access.is_read(field) {
            let value = access.snapshot().static_value(universe, field).object();
            value.into_iter().for_each(|object| self.demand(Node::Object(object), demand));
        }
        demand
    }

    fn demand_field_of(&mut self, access: &Access, object: ObjId, field: FieldId, demand: Demand) {
        if access.is_read(field)
            && let Const::Object(value) = access.snapshot().field(access.universe(), object, field)
        {
            self.demand(Node::Object(value), demand);
        }
    }

    fn expand_object(&mut self, access: &Access, object: ObjId, demand: Demand) -> Demand {
        let (universe, snapshot) = (access.universe(), access.snapshot());
        let class = snapshot.class_of(object);
        if !access.is_reached(object) {
            // The constant is in code that cannot run yet. `object_reached` takes it up again.
        } else if let Some(mirrored) = snapshot.mirrored(object) {
            self.found.push((Source::Literal(mirrored), demand));
        } else if let Some(text) = snapshot.text(universe, object) {
            self.found.push((Source::Text(text), demand));
        } else if let Shape::Array { element: Storage::Ref, .. } = universe[class].shape {
            for element in (0..snapshot.length(object)).filter_map(|index| snapshot.element(object, index).object()) {
                self.demand(Node::Object(element), demand);
            }
        } else {
            self.instance(universe, class, demand).into_iter().for_each(|node| self.demand(node, demand));
            if is_collection(universe, class) {
                universe.instance_fields(class).for_each(|field| self.demand_field_of(access, object, field, demand));
            }
        }
        demand
    }
}
