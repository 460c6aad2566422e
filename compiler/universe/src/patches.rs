//! Applies libraries' own substitutions, called patches here, which take effect as soon as they are on the class path.
//!
//! Unlike the runtime's substitutions, they change only the code that runs in the image. Build-time code sees the
//! original, so an initializer that uses a patched member runs at build time only if the user has asked for that.

use std::sync::Arc;

use memchr::memmem;
use rimage_classpath::ClassPath;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classfile::{Annotations, ClassFile, Constant, Member};
use crate::error::Linked;
use crate::load::body_of;
use crate::resolve::unsupported;
use crate::substitution::{Renames, invalid, target_of};
use crate::universe::Body;
use crate::*;

const MARKER: &[u8] = b"Lcom/oracle/svm/core/annotate/TargetClass;";
/// GraalVM's own substitutions are ignored, since they are written for its runtime.
const FOREIGN_PACKAGES: [&str; 2] = ["com/oracle/svm/", "org/graalvm/"];
/// A nest of substitutions is ignored if it patches GraalVM's compiler or needs C headers. The code that it would
/// replace is what a JVM runs.
const COMPILER_PACKAGES: [&str; 2] = ["org/graalvm/compiler/", "jdk/graal/"];
const C_CONTEXT: &[u8] = b"Lorg/graalvm/nativeimage/c/CContext;";
const ROLES: [&str; 6] = ["Substitute", "Alias", "Delete", "Inject", "KeepOriginal", "AnnotateOriginal"];

/// The questions about a substitution that only running Java code can answer. Class names are internal names.
pub trait Conditions {
    type Error;

    /// Whether a class of `onlyWith` or of `@Platforms` accepts the target.
    fn holds(&mut self, condition: &str, target: &str, is_of_member: bool) -> Result<bool, Self::Error>;

    /// Returns the binary name that a `classNameProvider` computes.
    fn target_name(&mut self, provider: &str, substitution: &str) -> Result<String, Self::Error>;

    /// Returns the items of a `CContext.Directives`, as `Hosted.directives` writes them.
    fn directives(&mut self, class: &str) -> Result<String, Self::Error>;
}

/// The substitutions on the class path, each with its target once that is known.
#[derive(Default)]
pub struct Patches(Vec<(ClassFile, Option<Name>)>);

/// A field's `@RecomputeFieldValue`.
#[derive(Clone)]
pub struct Recomputation {
    pub kind: Name,
    /// The internal name of the annotation's `declClass`, or for `FromAlias` the name of the substitution.
    pub class: Option<Name>,
    pub name: Option<Name>,
}

#[derive(Default)]
pub(crate) struct Applied {
    renames: Renames,
    pub by_target: FxHashMap<Name, Vec<Arc<ClassFile>>>,
    /// The class that holds each field's `@InjectAccessors`. A deleted field maps to `None`.
    pub accessors: FxHashMap<FieldId, Option<Name>>,
    recomputations: FxHashMap<FieldId, Recomputation>,
}

pub(crate) fn classes(annotations: &Annotations, annotation: &str, element: &str) -> Vec<Name> {
    annotations.values(annotation, element).filter_map(|class| Some(Type::parse(class).ok()?.name)).collect()
}

/// The predicates about the JDK's version that GraalVM has had over time, such as `JDK11OrLater`.
fn built_in_condition(name: &str) -> Option<bool> {
    let rest = name.strip_prefix("com/oracle/svm/core/")?.rsplit('/').next()?;
    let release = |suffix: &str| rest.strip_prefix("JDK")?.strip_suffix(suffix)?.parse::<u32>().ok();
    (["TargetClass$AlwaysIncluded", "JDKLatest"].contains(&rest).then_some(true))
        .or_else(|| Some(release("OrLater")? <= 25))
        .or_else(|| Some(release("OrEarlier")? >= 25))
}

fn is_included<C: Conditions>(
    annotations: &Annotations,
    annotation: &str,
    target: &str,
    conditions: &mut C,
) -> Result<bool, C::Error> {
    let mut holds = |condition: &Name| match built_in_condition(condition) {
        Some(answer) => Ok(answer),
        None => conditions.holds(condition, target, annotation == "TargetElement"),
    };
    let platforms = classes(annotations, "Platforms", "value").iter().map(&mut holds).collect::<Result<Vec<_>, _>>()?;
    let mut is_included = platforms.is_empty() || platforms.contains(&true);
    for condition in classes(annotations, annotation, "onlyWith") {
        is_included = is_included && holds(&condition)?;
    }
    Ok(is_included)
}

impl Patches {
    /// Also shows `visit` each class file with its name, since reading them all takes a while.
    pub fn find(class_path: &ClassPath, mut visit: impl FnMut(&str, &[u8])) -> Result<Patches, Error> {
        let (mut patches, mut seen, marker) = (Vec::new(), FxHashSet::default(), memmem::Finder::new(MARKER));
        let (mut ignored_nests, c_context) = (FxHashSet::default(), memmem::Finder::new(C_CONTEXT));
        for (index, (names, path)) in class_path.list()?.into_iter().zip(class_path.paths()).enumerate() {
            for name in names.into_iter().filter(|name| name.ends_with(".class") && seen.insert(name.clone())) {
                let bytes = class_path.read_at(index, &name)?.unwrap_or_default();
                visit(name.trim_end_matches(".class"), &bytes);
                if c_context.find(&bytes).is_some() {
                    ignored_nests.insert(outermost(name.trim_end_matches(".class")).to_owned());
                }
                if marker.find(&bytes).is_some() && !FOREIGN_PACKAGES.iter().any(|package| name.starts_with(package)) {
                    let file = crate::classfile::parse(&bytes, || format!("{name} in {}", path.display()))?;
                    if file.annotations.has("TargetClass") && name.strip_suffix(".class") == Some(&file.name) {
                        let target = target_of(&file, None).unwrap_or_default();
                        if COMPILER_PACKAGES.iter().any(|package| target.starts_with(package)) {
                            ignored_nests.insert(outermost(&file.name).to_owned());
                        }
                        patches.push((file, None));
                    }
                }
            }
        }
        patches.retain(|(file, _)| !ignored_nests.contains(outermost(&file.name)));
        Ok(Patches(patches))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Determines the targets, and drops the substitutions and the members whose conditions do not hold.
    pub fn settle<C: Conditions>(self, conditions: &mut C) -> Result<Patches, C::Error> {
        let mut settled = Vec::new();
        for (mut file, _) in self.0 {
            let provider = classes(&file.annotations, "TargetClass", "classNameProvider").pop();
            let provided = provider.map(|provider| conditions.target_name(&provider, &file.name)).transpose()?;
            let target = target_of(&file, provided);
            let name = target.clone().unwrap_or_default();
            if is_included(&file.annotations, "TargetClass", &name, conditions)? {
                for members in [&mut file.fields, &mut file.methods] {
                    for member in std::mem::take(members) {
                        if is_included(&member.annotations, "TargetElement", &name, conditions)? {
                            members.push(member);
                        }
                    }
                }
                settled.push((file, target));
            }
        }
        Ok(Patches(settled))
    }

    pub(crate) fn prepare(self, class_path: &ClassPath) -> Result<Applied, Error> {
        let mut applied = Applied::default();
        for (file, target) in &self.0 {
            let target = target.clone().ok_or_else(|| invalid(file, "it names no target".into()))?;
            if class_path.class(&target)?.is_none() {
                let fix = "fix: put its jar on the class path, or take the substitution's jar off";
                return Err(invalid(file, format!("there is no class {}\n  {fix}", target.replace('/', "."))));
            }
            // A member without a role annotation belongs to the substitution, and must not clash with one of the
            // target.
            let is_own = |member: &Member| !member.name.starts_with('<') && role(member).is_none();
            applied.renames.add(file, target, is_own);
        }
        for (mut file, target) in self.0 {
            let names: Vec<Name> = file.fields.iter().map(|field| field.name.clone()).collect();
            applied.renames.apply(&mut file);
            (file.is_patch, file.field_names) = (true, names);
            applied.by_target.entry(target.unwrap_or_default()).or_default().push(Arc::new(file));
        }
        Ok(applied)
    }
}

fn role(member: &Member) -> Option<&'static str> {
    ROLES.into_iter().find(|role| member.annotations.has(role))
}

impl Applied {
    /// Rewrites an application class's references to substitutions so that they name the targets. A substitution itself
    /// is left alone, since it can also be loaded as an ordinary class.
    pub fn rename_in(&self, file: &mut ClassFile, bytes: &[u8]) {
        let names = || self.renames.classes.keys();
        if names().all(|name| *name != file.name) && names().any(|name| memmem::find(bytes, name.as_bytes()).is_some())
        {
            self.renames.apply(file);
            file.is_patch = true;
        }
    }
}

impl Universe {
    pub fn recomputation(&self, field: FieldId) -> Option<&Recomputation> {
        self.patches.recomputations.get(&field)
    }

    /// Records that a feature computes the field's value in the image.
    pub fn mark_transformed(&mut self, field: FieldId) {
        self.fields[field].marks.add(Mark::Transformed);
    }

    pub(crate) fn apply_patches(&mut self, target: ClassId) -> Linked<()> {
        for file in self.patches.by_target.get(&self[target].name).cloned().unwrap_or_default() {
            let is_whole = file.annotations.has("Substitute") && !file.annotations.has("KeepOriginal");
            if is_whole || file.annotations.has("Delete") {
                self.delete_unnamed_methods(target, &file);
            }
            (0..file.fields.len()).try_for_each(|index| self.patch_field(target, &file, index))?;
            (0..file.methods.len()).try_for_each(|index| self.patch_method(target, &file, index))?;
        }
        Ok(())
    }

    /// Deletes the target's methods that the substitution does not name, and empties its class initializer likewise.
    fn delete_unnamed_methods(&mut self, target: ClassId, file: &ClassFile) {
        for method in self[target].methods.clone() {
            let Method { name, descriptor, flags, .. } = &self[method];
            let is_named = |it: &Member| it.name == *name && it.descriptor == *descriptor && role(it).is_some();
            if &**name == "<clinit>" && !file.methods.iter().any(is_named) {
                let code = Code { insns: vec![Insn::Return(None)], lines: vec![0], ..Code::default() };
                self.replace_run_body(method, Body::Synthetic(Arc::new(code)));
            } else if !file.methods.iter().any(is_named) && !flags.has(Flags::ABSTRACT) && !flags.has(Flags::SYNTHETIC)
            {
                self.replace_run_body(method, Body::Deleted);
            }
        }
    }

    fn replace_run_body(&mut self, method: MethodId, body: Body) {
        let entry = &mut self.methods[method];
        entry.phase_bodies[Phase::Run as usize] = Some(body);
        entry.method.flags.0 &= !(Flags::NATIVE | Flags::ABSTRACT).0;
        entry.method.marks.add(Mark::Patched);
    }

    fn patch_method(&mut self, target: ClassId, file: &Arc<ClassFile>, index: usize) -> Linked<()> {
        let member = &file.methods[index];
        let fits = |&method: &MethodId| self[method].is_static() == member.flags.has(Flags::STATIC);
        let existing = self.declared_method(target, &member.name, &member.descriptor).filter(fits);
        let is_inherited = self.find_method(target, &member.name, &member.descriptor).filter(fits).is_some();
        match (role(member), existing) {
            (None, _) if member.name.starts_with('<') => {}
            (None | Some("Inject"), None) => self.add_file_method(target, file, index, false)?,
            (Some("Substitute"), None) if file.annotations.has("Substitute") || &*member.name == "<clinit>" => {
                self.add_file_method(target, file, index, false)?;
            }
            (Some("Substitute" | "Delete"), Some(method)) if self[method].marks.has(Mark::Patched) => {
                self.errors.push(invalid(file, format!("{} is substituted twice", self.describe_method(method))));
            }
            (Some("Substitute"), Some(method)) => self.replace_run_body(method, body_of(file, index, false)),
            (Some("Delete"), Some(method)) => self.replace_run_body(method, Body::Deleted),
            (Some("Alias" | "KeepOriginal" | "AnnotateOriginal"), _) if is_inherited => {}
            _ => self.note_absent(target, file, member),
        }
        Ok(())
    }

    fn patch_field(&mut self, target: ClassId, file: &ClassFile, index: usize) -> Linked<()> {
        let (member, annotations) = (&file.fields[index], &file.fields[index].annotations);
        let is_static = member.flags.has(Flags::STATIC);
        let found = self.find_field(target, &member.name, &Type::parse(&member.descriptor)?);
        let field = match (role(member), found.filter(|&field| self[field].flags.has(Flags::STATIC) == is_static)) {
            (None | Some("Inject"), _) | (Some("Substitute"), None) => {
                self.add_file_field(target, file, member, false)?;
                *self[target].fields.last().expect("a field was just added")
            }
            (_, Some(field)) => field,
            (_, None) => {
                self.note_absent(target, file, member);
                return Ok(());
            }
        };
        let value = |element: &str| annotations.value("RecomputeFieldValue", element).cloned();
        let has_initializer = || member.constant.is_none() && file.methods.iter().any(|it| &*it.name == "<clinit>");
        let own_value = (role(member).is_none() && is_static && has_initializer()).then(|| Name::from("FromAlias"));
        if let Some(kind) = value("kind").or(own_value) {
            let by_name = value("declClassName").map(|name| name.replace('.', "/").into());
            let (class, name) = match &*kind {
                "FromAlias" => (Some(file.name.clone()), Some(file.field_names[index].clone())),
                _ => (classes(annotations, "RecomputeFieldValue", "declClass").pop().or(by_name), value("name")),
            };
            self.patches.recomputations.insert(field, Recomputation { kind, class, name });
            self.fields[field].marks.add(Mark::Patched);
            self.fields[field].constant = None;
        }
        self.inject_accessors(field, annotations);
        if role(member) == Some("Delete") {
            self.patches.accessors.entry(field).or_default();
        }
        if self.patches.accessors.contains_key(&field) {
            self.fields[field].marks.add(Mark::Patched);
        }
        // A patch may write a field that the target declares final.
        let owner = &self[target].name;
        let is_named =
            |it: &Constant| matches!(it, Constant::Field(it) if it.name == member.name && it.class == *owner);
        if !member.flags.has(Flags::FINAL)
            && value("isFinal").as_deref() != Some("1")
            && file.pool.0.iter().any(is_named)
        {
            self.fields[field].flags.0 &= !Flags::FINAL.0;
        }
        Ok(())
    }

    pub(crate) fn inject_accessors(&mut self, field: FieldId, annotations: &Annotations) {
        if let Some(class) = classes(annotations, "InjectAccessors", "value").pop() {
            self.patches.accessors.insert(field, Some(class));
        }
    }

    /// Returns the code for the image, in which calls of accessors replace accesses to the fields that have them.
    pub(crate) fn with_accessors(&mut self, code: Arc<Code>) -> Arc<Code> {
        let mut patched = None;
        for (index, insn) in
            code.insns.iter().enumerate().filter(|_| !self.patches.accessors.is_empty()).collect::<Vec<_>>()
        {
            let (verb, field) = match *insn {
                Insn::GetField(field) | Insn::GetStatic(field) => ("get", field),
                Insn::PutField(field) | Insn::PutStatic(field) => ("set", field),
                _ => continue,
            };
            if let Some(class) = self.patches.accessors.get(&field).cloned() {
                let call = class.and_then(|class| self.accessor(&class, verb, field)).map(Insn::InvokeStatic);
                // Such a patch expects the initializer to run in the builder, but its class may be left to run time.
                if call.is_none() && matches!(insn, Insn::PutStatic(_)) && self[field].flags.has(Flags::FINAL) {
                    continue;
                }
                let call = call.unwrap_or_else(|| self.fail(&unsupported(&self.describe_field(field))));
                patched.get_or_insert_with(|| Code::clone(&code)).insns[index] = call;
            }
        }
        patched.map_or(code, Arc::new)
    }

    /// Finds a field's accessor, which is called `get` or `set`, optionally followed by the field's name.
    pub(crate) fn accessor(&mut self, class: &str, verb: &str, field: FieldId) -> Option<MethodId> {
        let class = self.load(class).ok()?;
        let Field { name, ty, flags, .. } = &self[field];
        let receiver = (!flags.has(Flags::STATIC)).then_some(Kind::Ref);
        let (value, result) = if verb == "set" { (Some(ty.kind()), None) } else { (None, Some(ty.kind())) };
        self[class].methods.iter().copied().find(|&method| {
            let method = &self[method];
            method.name.strip_prefix(verb).is_some_and(|rest| rest.is_empty() || rest.eq_ignore_ascii_case(name))
                && method.is_static()
                && method.result_kind() == result
                && method.argument_kinds().eq(receiver.into_iter().chain(value))
        })
    }
}
