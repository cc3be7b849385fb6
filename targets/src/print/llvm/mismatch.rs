//! What keeps a library right in a kernel that was compiled for another CPU, where that decides how
//! vectors are passed. LLVM links such a mismatch without a word.
//!
//! - Between its own functions, the library passes such vectors through memory.
//! - An export whose signature differs from the call's cannot be inlined, and all others always are.
//!   So an export that is emitted has a word of data before it that the assembler refuses.
//! - That word is accepted if one more function is emitted too. It is, unless a linker has made the
//!   library's functions internal, which only happens for a kernel.

use gentype::record::{Formal, Type};

use super::syntax::{Typed, types};
use super::ty::Ty;
use super::writer::{Writer, internal};
use crate::machine::abi;
use crate::overload::Overload;

/// The assembler's error quotes this symbol.
const REFUSAL: &str = "oxclc: the kernel passes vectors as another CPU does, so build the library \
    with the kernel's --cpu";
const EXCUSE: &str = "@__oxclc_is_whole";

/// No larger vector ever travels in a register.
const WIDEST_REGISTER: usize = 64;

impl Writer<'_, '_> {
    fn may_be_passed_otherwise(&self, ty: Type) -> bool {
        let meets_kernels = self.machine.api.interface().meets_options && !self.machine.matched;
        meets_kernels && (self.machine.family.passing_varies)(ty)
    }

    /// Whether a function of the library's own that has these types must use memory for them.
    pub(super) fn goes_through_memory(&self, types: impl IntoIterator<Item = Type>) -> bool {
        types.into_iter().any(|ty| self.may_be_passed_otherwise(ty))
    }

    /// Calls such a `function`, whose one parameter points to its arguments and then its `result`.
    pub(super) fn call_through_memory(
        &mut self,
        function: &str,
        arguments: &[Typed],
        result: &Ty,
    ) -> Typed {
        let frame = frame(arguments, result);
        let place = Typed::new(self.dialect.pointer(&frame, 0), format!("%{function}"));
        self.prologue.insert(format!("{} = alloca {frame}, align 16", place.name));
        for (index, argument) in arguments.iter().enumerate() {
            let field = self.field((&frame, &place), index, &argument.ty);
            self.line(format!("store {argument}, {field}, align 1"));
        }
        self.line(format!("call void {}({place})", internal(function)));
        let field = self.field((&frame, &place), arguments.len(), result);
        self.value(result, format!("load {result}, {field}, align 1"))
    }

    /// The definition of such a function, which gives what `compute` makes of its `parameters`.
    pub(super) fn function_through_memory(
        mut self,
        (name, inlining): (&str, &str),
        (parameters, result): (&[Typed], &Ty),
        compute: impl FnOnce(&mut Self, &[Typed]) -> Typed,
    ) -> String {
        let frame = frame(parameters, result);
        let place = Typed::new(self.dialect.pointer(&frame, 0), "%frame");
        let load = |(index, Typed { ty, .. }): (usize, &Typed)| {
            let field = self.field((&frame, &place), index, ty);
            self.value(ty, format!("load {ty}, {field}, align 1"))
        };
        let arguments = Vec::from_iter(parameters.iter().enumerate().map(load));
        let value = compute(&mut self, &arguments);
        let field = self.field((&frame, &place), parameters.len(), result);
        self.line(format!("store {value}, {field}, align 1"));
        self.line("ret void");
        let attributes = format!("{inlining} argmemonly willreturn");
        self.finish("internal ", &format!("void {}({place})", internal(name)), &attributes)
    }

    fn field(&mut self, (frame, place): (&Ty, &Typed), index: usize, ty: &Ty) -> Typed {
        let address = format!("getelementptr inbounds {frame}, {place}, i32 0, i32 {index}");
        self.value(self.dialect.pointer(ty, 0), address)
    }

    /// Ends an export that a kernel may call with another signature, so that this fails.
    pub(super) fn refuse_unless_inlined(&mut self, overload: &Overload) {
        let varies = |ty| self.may_be_passed_otherwise(ty) && abi::size(ty) <= WIDEST_REGISTER;
        if !overload.parameters().iter().any(|one| matches!(one.0, Formal::Value(ty) if varies(ty)))
        {
            return;
        }
        // Mach-O's assembler names a symbol only in a difference of two.
        let symbols = [REFUSAL.into(), format!("{REFUSAL}.")];
        let [first, second] = symbols.each_ref().map(|symbol: &String| {
            self.declare(format!(r#"@"\01{symbol}" = external global i8"#));
            format!(r#"i64 ptrtoint ({} @"\01{symbol}" to i64)"#, self.dialect.pointer(Ty::I8, 0))
        });
        self.prefix = format!(" prefix i64 sub ({first}, {second})");
        // No block leads here, but a linker follows the call.
        self.start_block("never");
        self.line(format!("call void {EXCUSE}()"));
        self.line("unreachable");

        if self.unit.helpers.0.insert(EXCUSE.into()) {
            let mut excuse = Writer::new(self.unit);
            let code = symbols.map(|symbol| format!(r".set \22{symbol}\22, 0")).join(r"\0A");
            excuse.line(format!(r#"call void asm sideeffect "{code}", ""()"#));
            excuse.line("ret void");
            let text = excuse.finish("weak_odr ", &format!("void {EXCUSE}()"), "alwaysinline");
            self.unit.helpers.1 += &text;
        }
    }
}

/// The type of the memory for a call.
fn frame(arguments: &[Typed], result: &Ty) -> Ty {
    Ty::Structure(types(arguments).chain([result]).cloned().collect())
}
