//! Starts the program as Java 25's launcher does (JLS 12.1.4).

use rimage_jdk::descriptor;

use super::Assembler;
use super::assembler::DUP;
use crate::*;

impl Universe {
    /// Gives [`Helper::InvokeMain`] its body.
    pub fn set_main_class(&mut self, binary_name: &str) -> Result<(), Error> {
        let internal_name = binary_name.replace('.', "/");
        let bad = |cause: &str| Error::BadMainClass { name: binary_name.into(), cause: cause.into() };
        let class = self.load_reference(&internal_name).map_err(|error| match self.errors.pop() {
            Some(cause) => cause,
            None if error == Failure::NoClassDefFound.because(&internal_name) => {
                let paths: Vec<_> = self.class_path.paths().map(|path| path.display().to_string()).collect();
                Error::MissingMainClass { name: binary_name.into(), class_path: paths.join(":") }
            }
            None => bad(&error.to_string()),
        })?;
        let main = [descriptor!(fn([String])), "()V"].into_iter().find_map(|descriptor| {
            self.find_method(class, "main", descriptor).filter(|&main| !self[main].flags.has(Flags::PRIVATE))
        });
        let main = main.ok_or_else(|| {
            bad("it has no main method\n  fix: declare `void main()` or `static void main(String[])`")
        })?;

        let mut insns = vec![Insn::Initialize(class)];
        if !self[main].is_static() {
            if self[class].flags.has(Flags::ABSTRACT | Flags::INTERFACE) {
                return Err(bad("its main method is not static, and the class is abstract"));
            }
            let constructor =
                self.declared_method(class, "<init>", "()V").filter(|&init| !self[init].flags.has(Flags::PRIVATE));
            let constructor = constructor.ok_or_else(|| {
                bad("its main method is not static, and it has no non-private constructor without parameters")
            })?;
            insns.extend([Insn::New(class), DUP, Insn::InvokeDirect(constructor)]);
        }
        insns.extend(self[main].params.first().map(|_| Insn::Load(Kind::Ref, 0)));
        insns.push(if self[main].is_static() { Insn::InvokeStatic(main) } else { Insn::InvokeVirtual(main) });
        insns.push(Insn::Return(None));

        self.main_class = Some(class);
        let launcher = self.helper(Helper::InvokeMain);
        let mut code = Assembler::for_method(self, launcher);
        code.emit(insns);
        let code = code.finish();
        self.set_body(launcher, code);
        self.methods[launcher].linked = [None, None];
        self.methods[launcher].method.flags.0 &= !Flags::NATIVE.0;
        Ok(())
    }
}
