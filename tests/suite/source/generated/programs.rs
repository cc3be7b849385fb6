//! Random programs that hide their calls of builtins, and have functions of their own like those.
//!
//! Each call is in a function `site_N`. Many of the programs are not valid, which the judge finds out.

use std::fmt;

use fastrand::Rng;

/// Each builtin's name, and its parameters, in which `T` is the type that it computes with.
const BUILTINS: [(&str, &[&str]); 14] = [
    ("exp", &["T"]),
    ("log2", &["T"]),
    ("sign", &["T"]),
    ("sqrt", &["T"]),
    ("fabs", &["T"]),
    ("rint", &["T"]),
    ("length", &["T"]),
    ("step", &["T", "T"]),
    ("dot", &["T", "T"]),
    ("max", &["T", "T"]),
    ("clamp", &["T", "T", "T"]),
    ("fma", &["T", "T", "T"]),
    ("fract", &["T", "T *"]),
    ("y0", &["T"]),
];

const OPTIONS: [&str; 14] = [
    "-cl-single-precision-constant",
    "-cl-fast-relaxed-math",
    "-cl-mad-enable",
    "-Werror",
    "-Dfma(a,b,c)=((a)*(b)+(c))",
    "-Dfabs=rint",
    "-Dsqrt(x)=log2(x)",
    "-Dstatic=",
    "-Dinline=",
    "-Duint=ulong",
    "-Ds0=1",
    "-Denable=1",
    "-Das_float=convert_float",
    "-DCHOSEN=1",
];

const OPENING: &str = "#define JOIN(a, b, c, d) a##b##c##d\n#define APPLY(f, ...) f(__VA_ARGS__)\n\
    #define QUOTE(x) #x\n#define STRING(x) QUOTE(x)\n#define FIRST(a, b) a\n\
    typedef struct { float x; } pair;\n";

#[derive(Debug, Default)]
pub struct Program {
    pub source: String,
    /// The name and the text of each file that it may include.
    pub headers: Vec<(String, String)>,
    pub options: Vec<String>,
    /// Whether it has something that the manual says `link` may not follow.
    pub defies_link: bool,
    /// Whether a macro may name one of its overloads.
    pub hides_overload: bool,
    /// Whether it declares a function that it does not define.
    pub redeclares: bool,
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{:?}\n{}", self.options, self.source.replace('\r', "").replace(OPENING, ""))?;
        self.headers.iter().try_for_each(|(name, text)| writeln!(f, "// {name}:\n{text}"))
    }
}

struct Generator {
    random: Rng,
    program: Program,
    /// A few of the builtins, so that calls and definitions meet.
    builtins: Vec<(&'static str, &'static [&'static str])>,
    /// The names that it has called or declared.
    used: Vec<&'static str>,
    count: usize,
}

pub fn program(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    let builtins = random.choose_multiple(BUILTINS, 2);
    let mut generator =
        Generator { random, program: Program::default(), builtins, used: Vec::new(), count: 0 };
    let version = generator.pick(&["CL1.1", "CL1.2", "CL1.2", "CL2.0", "CL3.0"]);
    generator.program.options.push(format!("-cl-std={version}"));
    for _ in 0..generator.random.usize(..3) {
        let option = generator.pick(&OPTIONS);
        generator.program.options.push(option.into());
    }
    let body = generator.items(0) + &generator.site();
    let (mark, line_break) =
        (generator.pick(&["", "", "\u{feff}"]), generator.pick(&["\n", "\n", "\r\n"]));
    generator.program.source = format!("{mark}{OPENING}{body}").replace('\n', line_break);
    generator.program
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.count += 1;
        format!("{stem}_{}", self.count)
    }

    fn builtin(&mut self) -> (&'static str, &'static [&'static str]) {
        self.pick(&self.builtins.clone())
    }

    fn items(&mut self, depth: usize) -> String {
        let count = self.random.usize(1..4);
        let item = |_| match self.random.usize(..if depth < 3 { 16 } else { 10 }) {
            0..6 => self.site(),
            6..8 => {
                let (name, parameters) = self.builtin();
                self.own_function(name, parameters)
            }
            8..10 => self.decoy(),
            10..13 => self.condition(depth + 1),
            _ => self.include(depth + 1),
        };
        (0..count).map(item).collect()
    }

    fn condition(&mut self, depth: usize) -> String {
        let name = self.builtin().0;
        let of_name = format!("#ifndef {name}");
        let test = self.pick(&[
            "#if 0",
            "#if 1",
            "#ifdef __CUDACC__",
            "#ifdef CHOSEN",
            "#if __OPENCL_C_VERSION__ >= 120",
            "%:if FIRST(2, 0) > 1",
            "??=if defined(cl_khr_fp64)",
            "#if __has_include(\"absent.h\")",
            &of_name,
        ]);
        self.program.defies_link |= test == of_name && self.used.contains(&name);
        let otherwise = if self.random.bool() {
            format!("#else\n{}", self.items(depth))
        } else {
            String::new()
        };
        format!("{test}\n{}{otherwise}#endif\n", self.items(depth))
    }

    fn include(&mut self, depth: usize) -> String {
        let (stem, text) = (self.fresh("header"), self.items(depth));
        let (guard, name) = (stem.to_uppercase(), format!("{stem}.h"));
        let (text, is_guarded) = match self.random.usize(..3) {
            0 => (format!("#ifndef {guard}\n#define {guard}\n{text}#endif // no break"), true),
            1 => (format!("#pragma once\n{text}"), true),
            _ => (text, false),
        };
        self.program.headers.push((name.clone(), text));
        let (start, rest) = stem.split_at(3);
        match self.random.usize(..9) {
            0 => format!("#include <{name}>\n"),
            1 => format!("#if __has_include(\"{name}\")\n#include \"{name}\"\n#endif\n"),
            2 if is_guarded => format!(
                "#ifdef CHOSEN\n#include \"{name}\"\n#endif\n#include \"{name}\"\n#include \"./{name}\"\n"
            ),
            3 | 4 => {
                self.program.defies_link = true;
                let ways =
                    [format!("QUOTE({name})"), format!("STRING(JOIN({start}, {rest}, , ).h)")];
                format!("#include {}\n", ways[self.random.usize(..2)])
            }
            _ => format!("# include \"{name}\" /* a comment\n that goes on */\n"),
        }
    }

    /// Lines to go before, and a spelling of `name`.
    fn spelled(&mut self, name: &str) -> (String, String) {
        let (alias, [start, rest]) = (self.fresh("ALIAS"), <[&str; 2]>::from(name.split_at(1)));
        let pieces = format!("{start}, {}, {}, ", &rest[..1], &rest[1..]);
        match self.random.usize(..12) {
            0 => (format!("#define {alias} {name}\n"), alias),
            1 => {
                self.program.options.push(format!("-D{alias}={name}"));
                (String::new(), alias)
            }
            2 => (String::new(), format!("JOIN({pieces})")),
            3 => (String::new(), format!("{start}{}\n{rest}", self.pick(&["\\", "??/"]))),
            4 => (String::new(), format!("({name})")),
            5 => (String::new(), format!("{name} /* ( */\n")),
            _ => (String::new(), name.into()),
        }
    }

    fn site(&mut self) -> String {
        let ((name, parameters), site) = (self.builtin(), self.fresh("site"));
        // OpenCL has no such builtin.
        if name == "y0" && !self.used.contains(&name) {
            return self.own_function(name, parameters);
        }
        let other = if ["max", "clamp"].contains(&name) { "int" } else { "float" };
        let (ty, value) = self.pick(&[
            ("float", "*p"),
            ("float", "*p"),
            ("float", "*p"),
            ("float", "2.0"),
            ("double", "*p"),
            ("JOIN(dou, b, l, e)", "*p"),
            ("float4", "*p"),
            ("float3", "*p"),
            ("JOIN(fl, o, at, 2)", "(*p).yx"),
            (other, "*p"),
        ]);
        let arguments = parameters.iter().map(|one| if one.ends_with('*') { "&v" } else { value });
        let (arguments, (before, spelled)) =
            (Vec::from_iter(arguments).join(", "), self.spelled(name));
        let call = match self.random.usize(..6) {
            0 => format!("APPLY({spelled}, {arguments})"),
            _ => format!("{spelled}({arguments})"),
        };
        self.used.push(name);
        format!(
            "{before}void {site}(global {ty} *p, global int *n) {{\n  {ty} v = *p; *p = {call};\n  *n = __LINE__ + sizeof(0.1);\n}}\n"
        )
    }

    fn own_function(&mut self, name: &'static str, parameters: &[&str]) -> String {
        let mark = 1000 + self.count;
        let ty = self.pick(&["float", "float", "float", "double", "float4", "int", "pair"]);
        let extra = self.pick(&["", "", "", "", "", ", int more"]);
        let parameters = parameters
            .iter()
            .enumerate()
            .map(|(at, one)| format!("{} a{at}", one.replace('T', ty)));
        let parameters = Vec::from_iter(parameters).join(", ") + extra;
        let result = if ["length", "dot"].contains(&name) && ty == "float4" || ty == "pair" {
            "float"
        } else {
            ty
        };
        let overloadable = "__attribute__((overloadable))";
        let (start, end) = self.pick(&[
            (overloadable, ""),
            (overloadable, ""),
            (overloadable, ""),
            ("", overloadable),
            ("", overloadable),
            ("", ""),
            ("static", ""),
        ]);
        let (before, spelled) =
            if self.random.bool() { self.spelled(name) } else { (String::new(), name.into()) };
        let head = format!("{start} {result} {spelled}({parameters}) {end}");
        let (definition, alias) = (format!("{head} {{ return {mark}; }}"), self.fresh("DEFINE"));
        let form = self.random.usize(..7);
        self.program.defies_link |=
            spelled.replace("\\\n", "") != name || self.used.contains(&name) || form == 2;
        let is_macro =
            self.program.options.iter().any(|option| option.starts_with(&format!("-D{name}")));
        let is_plain =
            spelled.replace("\\\n", "").replace("??/\n", "").starts_with(name) && !is_macro;
        self.program.redeclares |= form == 2;
        self.program.hides_overload |= !is_plain && [start, end].contains(&overloadable);
        self.program.defies_link |= !is_plain || self.program.options[0].ends_with("1.1");
        self.used.push(name);
        before
            + &match form {
                0 => format!("{head};\n{}{definition}\n", self.site()),
                1 if spelled == name => format!("#define {alias} {definition}\n{alias}\n"),
                2 => format!("{head};\n"),
                _ => definition + "\n",
            }
    }

    /// Something with a builtin's name that is no function like it.
    fn decoy(&mut self) -> String {
        let (name, other) = (self.builtin().0, self.fresh("site"));
        match self.random.usize(..8) {
            0 => format!("/* float {name}(float v) {{ */ // {name}( \\\n }}\n"),
            1 => format!("constant char {other}[] = \"float {name}(float v) {{ \\\" /*\";\n"),
            2 => format!(
                "void {other}(global float *p) {{ float {name} = *p; *p = {name} * {name}; }}\n"
            ),
            3 => format!("struct {other} {{ float {name}; }};\n"),
            way @ (4 | 5) => {
                self.program.defies_link |= self.used.contains(&name);
                let definition = format!(
                    "#ifndef {name}\n#define {name}(...) (FIRST(__VA_ARGS__, 0) + 1)\n#endif\n"
                );
                if way == 4 { definition } else { format!("#undef {name}\n") }
            }
            6 => {
                self.program.defies_link = true;
                format!("typedef int {name};\n")
            }
            _ => format!("kernel void {name}(global float *p) {{ *p = 1; }}\n"),
        }
    }
}
