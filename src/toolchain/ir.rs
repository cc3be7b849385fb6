//! Reading the IR text that clang prints for a user's kernel.
//!
//! clang prints each declaration and each instruction on a line of its own, so nothing here needs
//! the grammar of types or values.

use std::collections::HashMap;

/// What stands before a kernel's name in the callable copy that recent releases of clang make of it.
pub const KERNEL_BODY: &str = "__clang_ocl_kern_imp_";

/// What a module declares, defines and calls.
pub struct Kernel<'a> {
    lines: Vec<&'a str>,
    functions: Vec<Function<'a>>,
}

/// A definition or a declaration.
pub struct Function<'a> {
    /// Its symbol.
    pub name: &'a str,
    /// Whether it has a body.
    pub is_defined: bool,
    /// The direct calls in that body.
    pub calls: Vec<Call<'a>>,
    /// The index of its first line.
    pub line: usize,
    /// Its linkage, visibility, calling convention and result.
    keywords: &'a str,
    /// From its parameters to the end of the line.
    parameters: &'a str,
    attributes: &'a str,
}

/// A call of a function by name.
pub struct Call<'a> {
    /// The symbol that is called.
    pub callee: &'a str,
    /// The index of its line.
    pub line: usize,
}

impl<'a> Kernel<'a> {
    pub fn read(ir: &'a str) -> Self {
        let lines: Vec<_> = ir.lines().collect();
        let groups = lines.iter().filter_map(|line| line.strip_prefix("attributes "));
        let groups: HashMap<_, _> = groups.filter_map(|group| group.split_once(" = ")).collect();
        let mut functions = Vec::<Function>::new();
        for (line, text) in lines.iter().enumerate() {
            let Some((keywords, name, parameters)) = around_function(text) else { continue };
            let is_defined = keywords.starts_with("define ");
            if is_defined || keywords.starts_with("declare ") {
                let group = parameters.split(' ').find_map(|word| groups.get(word));
                let (attributes, calls) = (group.copied().unwrap_or_default(), Vec::new());
                let function =
                    Function { name, is_defined, calls, line, keywords, parameters, attributes };
                functions.push(function);
            } else if let Some(caller) = functions.last_mut()
                && keywords.starts_with(' ')
                && keywords.contains(" call ")
            {
                caller.calls.push(Call { callee: name, line });
            }
        }
        Self { lines, functions }
    }

    /// Its text.
    pub fn lines(&self) -> &[&'a str] {
        &self.lines
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = &Function<'a>> {
        self.functions.iter().filter(|function| function.is_defined)
    }

    /// The functions that have none, LLVM's intrinsics aside.
    pub fn imports(&self) -> impl Iterator<Item = &Function<'a>> {
        let declared = self.functions.iter().filter(|function| !function.is_defined);
        declared.filter(|function| !is_intrinsic(function.name))
    }

    /// The intrinsics that it declares, with their types: `llvm.fma.f32`.
    pub fn intrinsics(&self) -> impl Iterator<Item = &'a str> {
        self.functions.iter().map(|function| function.name).filter(|name| is_intrinsic(name))
    }

    /// The function with this symbol.
    pub fn function(&self, name: &str) -> Option<&Function<'a>> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// The variables that it declares and does not define.
    pub fn imported_variables(&self) -> impl Iterator<Item = &'a str> {
        let variables = self.lines.iter().filter_map(|line| symbol(line.strip_prefix('@')?));
        variables.filter(|(_, rest)| rest.starts_with(" = external ")).map(|(name, _)| name)
    }

    /// The values that its definitions give to an attribute such as `target-features`.
    pub fn attribute(&self, key: &str) -> impl Iterator<Item = &'a str> {
        let key = format!(r#""{key}"=""#);
        self.definitions()
            .filter_map(move |function| function.attributes.split_once(&key)?.1.split('"').next())
    }

    /// Whether it asks for subnormal floats to be flushed.
    pub fn flushes(&self) -> bool {
        // Release 23 has `denormal_fpenv(float: preservesign)` instead.
        self.attribute("denormal-fp-math-f32").any(|mode| mode.starts_with("preserve-sign"))
            || self.definitions().any(|function| function.attributes.contains("preservesign"))
    }

    /// The width of each integer type that an instruction names.
    pub fn integer_widths(&self) -> impl Iterator<Item = u32> {
        let words = self.instructions().flat_map(|line| line.split([' ', ',', '(', '<', '[']));
        words.filter_map(|word| {
            word.strip_prefix('i')?.trim_end_matches(['*', '>', ']', ')']).parse().ok()
        })
    }

    /// The length of each vector type that an instruction names.
    pub fn vector_lengths(&self) -> impl Iterator<Item = u32> {
        let starts = self.instructions().flat_map(|line| line.split('<').skip(1));
        starts.filter_map(|start| start.split_once(" x ")?.0.parse().ok())
    }

    fn instructions(&self) -> impl Iterator<Item = &'a str> {
        self.lines.iter().copied().filter(|line| line.starts_with(' '))
    }
}

impl Function<'_> {
    /// Whether it has this linkage, visibility or calling convention.
    pub fn is(&self, keyword: &str) -> bool {
        self.keywords.split(' ').any(|word| word == keyword)
    }

    /// The words of its signature that decide where its values travel: the calling convention, the
    /// types and their extensions.
    pub fn convention(&self) -> impl Iterator<Item = &str> {
        let parameters = self.parameters.split(" #").next().unwrap_or_default();
        let words = [self.keywords, parameters].into_iter();
        words.flat_map(|text| text.split([' ', ',', '(', ')', '<', '>'])).filter(|word| {
            let is_integer = word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
            let others = ["signext", "zeroext", "inreg", "byval", "sret", "float", "double", "x"];
            is_integer || word.ends_with("cc") || others.contains(word)
        })
    }

    /// Whether its result or its parameters have this text, such as an address space.
    pub fn mentions(&self, text: &str) -> bool {
        self.keywords.contains(text) || self.parameters.contains(text)
    }

    /// How many of its arguments are passed in memory.
    pub fn arguments_in_memory(&self) -> usize {
        self.parameters.matches("byval(").count()
    }
}

impl Call<'_> {
    pub fn is_of_intrinsic(&self) -> bool {
        is_intrinsic(self.callee)
    }
}

fn is_intrinsic(name: &str) -> bool {
    name.starts_with("llvm.")
}

/// What stands before `@name(`, the name, and what follows.
fn around_function(line: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = line.split_once('@')?;
    let (name, rest) = symbol(rest)?;
    Some((before, name, rest.strip_prefix('(')?))
}

/// The name at the start of `text`, which may be in quotes, and the rest.
fn symbol(text: &str) -> Option<(&str, &str)> {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => Some(text.split_at(text.find(['(', ' ', ',', ')'])?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IR: &str = r#"@text = private constant [24 x i8] c"declare i7 call @fake()\00"
@"a b" = external hidden constant i32, align 4

define protected amdgpu_kernel void @k(ptr byval(<8 x float>) %0) #0 !kernel_arg_type !1 {
  %i9 = tail call float @_Z3expf(float 1.0) #1
  %3 = call <5 x i31> @llvm.abs.v5i31(<5 x i31> %2, i1 false)
  call void %pointer(ptr @k)
}

declare float @_Z3expf(float) #1
declare <5 x i31> @llvm.abs.v5i31(<5 x i31>, i1)

attributes #0 = { nounwind "target-features"="+dpp,+wavefrontsize64" }
attributes #1 = { "target-features"="+dpp" }
"#;

    #[test]
    fn names_and_strings_are_not_taken_for_code() {
        let kernel = Kernel::read(IR);
        let k = kernel.function("k").unwrap();
        assert!(k.is("amdgpu_kernel") && !k.is("internal") && k.arguments_in_memory() == 1);
        assert!(k.calls.iter().map(|call| call.callee).eq(["_Z3expf", "llvm.abs.v5i31"]));
        assert!(kernel.imports().map(|function| function.name).eq(["_Z3expf"]));
        assert!(kernel.intrinsics().eq(["llvm.abs.v5i31"]));
        assert!(kernel.imported_variables().eq(["a b"]));
        assert!(kernel.attribute("target-features").eq(["+dpp,+wavefrontsize64"]));
        assert!(kernel.integer_widths().eq([31, 31, 1]) && kernel.vector_lengths().eq([5, 5]));
    }
}
