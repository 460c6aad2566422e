//! Chooses the members of a class that inference grants, by the class's role.
//!
//! | Role | Granted | Also, if the program names the class |
//! |---|---|---|
//! | `Own` | Every member | |
//! | `Data` | Constructors, instance fields and public members | |
//! | `Foreign` | Instance fields and public accessors | Constructors |
//! | `Internal` | Nothing | Constructors and public accessors |
//! | `Jdk` | Enum constants | The public constructor without parameters |
//!
//! An instantiated class of the application also gets its public constructors, and one that is found by name may get
//! its public methods. Any other member waits for evidence, such as a text that names it.

use rimage_analysis::Access;
use rimage_rules::Policy;
use rimage_snapshot::{Described, MemberId, MemberKind};
use rimage_universe::{ClassId, Flags, MethodId, Origin, Universe};

use super::Grants;
use super::types::mentions;
use crate::inference::cost::needs;
use crate::inference::evidence::{Evidence, Strength, Why};
use crate::inference::flow::{is_application, is_collection};
use crate::inference::roles::{Role, property};
use crate::inference::uses::Uses;

/// A class with more methods is the front of a whole library, and a run is unlikely to reflect on any given one.
const MAX_METHODS: usize = 200;

/// The property of which the member is a public accessor.
pub(super) fn accessed_property(universe: &Universe, member: &Described) -> Option<String> {
    let MemberId::Method(method) = member.id else { return None };
    let is_callable = member.flags.has(Flags::PUBLIC) && !member.flags.has(Flags::STATIC);
    property(&member.name).filter(|_| is_callable && universe[method].params.len() <= 1)
}

/// Whether a template could use the member by its plain name. One that takes arguments needs a longer name.
pub(super) fn is_readable(universe: &Universe, member: &Described) -> bool {
    let is_query = |method: MethodId| {
        universe[method].result.is_some()
            && (universe[method].params.is_empty() || member.name.contains(char::is_uppercase))
    };
    !member.flags.has(Flags::STATIC | Flags::PRIVATE) && !matches!(member.id, MemberId::Method(it) if !is_query(it))
}

impl Grants {
    /// A guess is not worth a part of the JDK that the program shows no sign of using. So methods that need one wait
    /// for the evidence that this returns.
    pub(super) fn missing_need(
        &self,
        access: &mut Access,
        methods: Vec<MethodId>,
        strength: Strength,
    ) -> Option<Evidence> {
        let counts = |need: &Evidence| strength == Strength::Hunch || matches!(need, Evidence::Package(_));
        needs(access, methods).into_iter().find(|need| counts(need) && !self.evidence.contains(need))
    }

    /// A library loads a class such as a `Serializer<Document>` by name only when it meets a `Document`, and the class
    /// may bring a whole module of the JDK with it. So it waits for the evidence that this returns.
    pub(super) fn adapted_package(&self, access: &mut Access, class: ClassId) -> Option<Evidence> {
        let (universe, snapshot) = access.parts();
        let is_guessed = is_application(universe, class) && !self.certain.contains(&class);
        let declaration = is_guessed.then(|| snapshot.declaration(universe, class))?;
        let supertypes = universe.hierarchy(class);
        let arguments = mentions(&declaration.attributes.signature).filter_map(|name| universe.load(name).ok());
        let arguments: Vec<ClassId> = arguments.filter(|argument| !supertypes.contains(argument)).collect();
        let is_optional =
            |&it: &ClassId| matches!(&universe[it].origin, Origin::Jdk { module } if &**module != "java.base");
        let packages = arguments.into_iter().filter(is_optional).map(|it| Evidence::package_of(&universe[it].name));
        packages.into_iter().find(|package| !self.evidence.contains(package))
    }

    /// The role is that of the wanted class, which may inherit the member.
    pub(super) fn choose(&mut self, universe: &Universe, role: Role, uses: Uses, member: &Described) {
        let is_named = uses.contains(Uses::NAMED);
        let (owner, kind) = (member.id.owner(universe), member.id.kind(universe));
        let role = if is_application(universe, owner) { role } else { Role::Jdk };
        let (is_public, is_static) = (member.flags.has(Flags::PUBLIC), member.flags.has(Flags::STATIC));
        let arity = if let MemberId::Method(method) = member.id { universe[method].params.len() } else { 0 };
        let is_accessor = accessed_property(universe, member).is_some();
        let is_facade = universe[owner].methods.len() > MAX_METHODS;
        let is_granted = match (role, kind) {
            (Role::Jdk, _) if !is_public || !universe[owner].flags.has(Flags::PUBLIC) => return,
            _ if self.roles.is_small() && self.roles.is_own(universe, owner) => {
                !(is_static && member.flags.has(Flags::SYNTHETIC))
            }
            (Role::Jdk, _)
                if uses.contains(Uses::PUBLIC_METHODS | Uses::INITIALIZATION)
                    && universe.has_policy(owner, Policy::Scriptable) =>
            {
                true
            }
            (Role::Jdk, MemberKind::Constructor) => is_named && arity == 0,
            (Role::Jdk, _) => member.flags.has(Flags::ENUM),
            (Role::Own | Role::Data, MemberKind::Constructor) => true,
            (Role::Foreign | Role::Internal, MemberKind::Constructor) => is_named,
            (Role::Internal, MemberKind::Field) => false,
            (_, MemberKind::Field) => is_public || !is_static,
            // A collection's methods are invoked through the JDK's interfaces.
            _ if is_collection(universe, owner) => false,
            (Role::Data, MemberKind::Method) => is_public && (is_accessor || !is_facade),
            (Role::Own | Role::Foreign, MemberKind::Method) => is_accessor,
            (Role::Internal, MemberKind::Method) => is_accessor && is_named,
        };
        if is_granted {
            // Most classes that are found by name are then instantiated in this way, so no budget may rule it out.
            let is_plain = kind == MemberKind::Constructor && arity == 0 && uses.contains(Uses::INITIALIZATION);
            let is_firm = role == Role::Own || is_plain && matches!(self.reasons.get(&owner), Some(Why::Named));
            return self.pending_members.push((member.id, if is_firm { Strength::Firm } else { Strength::Guess }));
        }
        // The run may name a class, and then one of its functions.
        if is_public && role != Role::Jdk && !is_facade && uses.contains(Uses::PUBLIC_METHODS | Uses::INITIALIZATION) {
            self.pending_members.push((member.id, Strength::Hunch));
        }
        // A program may make another object like one that it has, as with `writer.getClass().getConstructor(...)`.
        if kind == MemberKind::Constructor && is_public && role != Role::Jdk {
            self.grant_on(Evidence::Instance(owner), member.id);
        }
        let class_name = universe[owner].name.rsplit('/').next().unwrap_or_default();
        let name = if kind == MemberKind::Constructor { class_name } else { &member.name };
        self.grant_on(Evidence::Name(name.to_owned()), member.id);
        if kind == MemberKind::Field && role != Role::Jdk {
            self.grant_on(Evidence::LibraryConstant(name.to_owned()), member.id);
        }
        if kind == MemberKind::Method && role != Role::Jdk {
            let end = name.find(|c: char| c == '_' || c.is_uppercase()).unwrap_or(name.len());
            let prefix = &name[..end + usize::from(name[end..].starts_with('_'))];
            // The program may put the name together from the prefix and a property's name.
            if is_accessor {
                self.grant_on(Evidence::Name(prefix.to_owned()), member.id);
            }
            if is_named || role != Role::Internal {
                self.grant_on(Evidence::Prefix(prefix.to_owned()), member.id);
            }
        }
        for word in
            [Some(name.to_owned()), property(name).filter(|_| is_accessor || role != Role::Jdk)].into_iter().flatten()
        {
            if role != Role::Jdk && is_public {
                self.grant_on(Evidence::LibraryWord(word.clone()), member.id);
            }
            self.grant_on(Evidence::Word(word), member.id);
        }
    }
}
