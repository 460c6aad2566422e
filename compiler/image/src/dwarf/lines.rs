//! The table of source lines. A file's path is that of its package, which a debugger looks up under its source folders.

use gimli::LineEncoding;
use gimli::write::{FileId, LineProgram, LineString};
use rimage_codegen::Symbol;
use rimage_ir::{Function, Position};
use rimage_universe::ClassId;

use super::{ENCODING, Writer, code_address, terminable};

/// The unit has a fixed name, so that no folder of the build machine appears in the image.
pub(super) const UNIT_NAME: &str = "<java>";

fn text(text: &str) -> LineString {
    LineString::String(terminable(text).into())
}

pub(super) fn program() -> LineProgram {
    LineProgram::new(ENCODING, LineEncoding::default(), text("."), None, text(UNIT_NAME), None)
}

impl Writer<'_> {
    pub(super) fn file(&mut self, class: ClassId) -> FileId {
        let (declared, program) = (&self.subject.universe[class], &mut self.dwarf.unit.line_program);
        *self.files.entry(class).or_insert_with(|| {
            let (package, simple_name) = declared.name.rsplit_once('/').unwrap_or(("", &declared.name));
            let folder =
                if package.is_empty() { program.default_directory() } else { program.add_directory(text(package)) };
            let guess = || format!("{}.java", simple_name.split('$').next().unwrap_or_default());
            let name = declared.source_file.as_deref().filter(|name| !name.is_empty()).map_or_else(guess, Into::into);
            program.add_file(text(&name), folder, None)
        })
    }

    pub(super) fn lines(&mut self, symbol: &Symbol, function: &Function) {
        let positions = &symbol.details.positions;
        let Some(&(_, first)) = positions.first() else { return };
        // The prologue gets the first line of the method itself.
        let outermost =
            std::iter::successors(Some(first), |&pos| function.positions[pos].caller).last().unwrap_or(first);
        let prologue = (positions[0].0 != 0).then_some((0, outermost));
        self.dwarf.unit.line_program.begin_sequence(Some(code_address(symbol.offset)));
        let mut last = None;
        for &(offset, pos) in prologue.iter().chain(positions) {
            let position = Position { checked_offset: None, ..function.positions[pos] };
            let (file, ends_prologue) =
                (self.file(self.subject.universe[position.method].owner), offset == positions[0].0);
            // Line zero would leave a debugger without a location, so such code is attributed to the preceding line.
            if ends_prologue || (position.line != 0 || offset == 0) && last != Some(position) {
                let row = self.dwarf.unit.line_program.row();
                (row.address_offset, row.file, row.line) = (offset.into(), file, position.line.into());
                row.prologue_end = ends_prologue;
                self.dwarf.unit.line_program.generate_row();
                last = Some(position);
            }
        }
        self.dwarf.unit.line_program.end_sequence(symbol.size.into());
    }
}
