//! A math library for every CPU of a family, as modules for different features.
//!
//! A function whose callers may lack FMA has code with it and code without, and jumps by a flag
//! that is set at load time. Both have the same bits, so a call before that is only slower. An
//! `ifunc` would save the jump, but musl has none, and glibc complains of one that is preloaded.

use std::collections::BTreeMap;

use super::{BARE, Dialect, HAS_AVX2_AND_FMA, Prototype, SELDOM, Ty, Writer};
use super::{hidden, internal, module_of, names, scalable};
use crate::api::libm::Function;
use crate::machine::{Export, Library, Machine};
use crate::overload::Overload;

const FLAG: &str = "has_fma";

/// What a module for some further features defines.
#[derive(Default)]
struct Part {
    /// Functions with their own code, and their symbols.
    computed: Vec<(Function, String)>,
    /// Functions that choose, and whose code with FMA each jumps to.
    choosing: Vec<(Function, Function)>,
}

#[doc(hidden)]
impl Machine {
    /// The modules that, linked together, are the library of [`Api::Libm`](crate::Api::Libm) for
    /// those of `overloads` that it has. Unlike [`library`](Self::library), they have every
    /// instruction set, and use FMA wherever the CPU that runs them has it. The names that are new in
    /// C23 have `oxclc_` before them: see [`libm_names`](Self::libm_names).
    pub fn libm_modules(&self, overloads: &[Overload]) -> Vec<String> {
        let fusing = self.platform().fusing;
        let mut parts = BTreeMap::<&[&str], Part>::new();
        for &overload in overloads {
            let functions = Function::of(self.platform(), overload);
            for &function in &functions {
                let needed = function.set.filter(|_| !self.suits(&function) || !self.has_fma());
                let features = needed.map_or(&[][..], |set| set.features);
                let Some(fusing) = fusing.filter(|_| !self.with_features(features).has_fma())
                else {
                    let part = parts.entry(features).or_default();
                    part.computed.push((function, function.own_symbol()));
                    continue;
                };
                // Variants with one prototype share their code.
                let prototype = |one: &Function| Prototype::of(one, self, Dialect::of(self.llvm));
                let alike = functions.iter().find(|other| prototype(other) == prototype(&function));
                let fused = *alike.expect("it is like itself");
                parts.entry(features).or_default().choosing.push((function, fused));
                let plain = if function.set.is_some() { BARE } else { "plain" };
                for (features, code, kind) in
                    [(fusing, fused, "fused"), (&[], function.scalar(), plain)]
                {
                    parts.entry(features).or_default().computed.push((code, hidden(kind, &code)));
                }
            }
        }
        let modules = parts.iter().flat_map(|(features, part)| {
            let machine = self.with_features(features);
            let chooses = !part.choosing.is_empty();
            [computing(&machine, part)].into_iter().chain(chooses.then(|| choosing(&machine, part)))
        });
        let chooses = parts.values().any(|part| !part.choosing.is_empty());
        let testing = chooses.then(|| testing(self));
        let others = [testing, scalable::module(self, overloads), names::of_glibc(self, overloads)];
        modules.chain(others.into_iter().flatten()).collect()
    }

    /// The same with more features. Software `fma` stays a call, or it would be most of the code.
    pub(super) fn with_features(&self, features: &[&str]) -> Self {
        let mut machine = self.clone();
        for feature in features {
            machine.features.retain(|listed| listed[1..] != feature[1..]);
            machine.features.push(feature.to_string());
        }
        Self { compact: !machine.has_fma(), ..machine }
    }
}

fn computing(machine: &Machine, part: &Part) -> String {
    let overloads: Vec<_> = part.computed.iter().map(|(function, _)| function.overload).collect();
    let mut library = Library::new(machine, &overloads, &[]);
    let wanted = BTreeMap::from_iter(part.computed.iter().map(|(one, to)| (to, one.symbol())));
    let export = |(to, standard): (&String, String)| {
        let found = library.exports.iter().find(|export| export.symbol == standard)?;
        Some(Export { symbol: to.clone(), ..found.clone() })
    };
    library.exports = wanted.into_iter().filter_map(export).collect();
    library.llvm()
}

fn choosing(machine: &Machine, part: &Part) -> String {
    module_of(machine, |unit| {
        let define = |(function, fused): &(Function, Function)| {
            let slow = match function.set {
                Some(_) => Writer::new(unit).by_lanes(function),
                None => String::new(),
            };
            slow + &Writer::new(unit).choice(function, fused)
        };
        part.choosing.iter().map(define).collect()
    })
}

fn testing(machine: &Machine) -> String {
    module_of(machine, |unit| {
        let (flag, test, start) = (internal(FLAG), internal("test_cpu"), internal("start"));
        let [byte, code] = [Ty::I8, Ty::Void.function([])].map(|ty| unit.dialect.pointer(ty, 0));
        let entry = Ty::aggregate([&Ty::I32, &code, &byte]);
        format!(
            "{flag} = hidden global i8 0\n\
             @llvm.global_ctors = appending global [1 x {entry}] \
             [{entry} {{ i32 101, {code} {start}, {byte} null }}]\n\
             define internal i1 {test}() #0 {{\n{}}}\n\
             define internal void {start}() #0 {{\n  %has = call i1 {test}()\n  \
             %flag = zext i1 %has to i8\n  store i8 %flag, {byte} {flag}\n  ret void\n}}\n",
            HAS_AVX2_AND_FMA
        )
    })
}

impl Writer<'_, '_> {
    /// The prototype of `function`, which another module defines as `symbol`.
    fn import(&mut self, function: &Function, symbol: &str) -> Prototype {
        let prototype = Prototype::of(function, self.machine, self.dialect);
        self.declare(format!("declare hidden {} #0", prototype.signature(symbol)));
        prototype
    }

    fn choice(mut self, function: &Function, fused: &Function) -> String {
        let [fast, slow] = [hidden("fused", fused), hidden("plain", function)];
        let prototype = self.import(fused, &fast);
        if function.set.is_none() {
            self.import(function, &slow);
        }
        let flag = internal(FLAG);
        self.declare(format!("{flag} = external hidden global i8"));
        let flag =
            self.value(Ty::I8, format!("load i8, {} {flag}", self.dialect.pointer(Ty::I8, 0)));
        let lacks = self.compare("icmp eq", &flag, 0);
        self.line(format!("br {lacks}, label %slow, label %fast{SELDOM}"));
        for (label, symbol) in [("slow", slow), ("fast", fast)] {
            self.start_block(label);
            self.pass_on(&prototype, &symbol);
        }
        self.finish_export(function, &function.own_symbol())
    }

    /// A vector variant for a CPU without FMA, where software would take most of the time anyway.
    fn by_lanes(mut self, function: &Function) -> String {
        let (symbol, overload) = (hidden(BARE, &function.scalar()), function.overload);
        let scalar = self.import(&function.scalar(), &symbol);
        let prototype = Prototype::of(function, self.machine, self.dialect);
        let parameters = prototype.parameters();
        let call = |lane| {
            let mut arguments = self.lane_of_each(&parameters[..overload.inputs().len()], lane);
            arguments.extend(self.pointers_of_lane(function, &parameters, lane));
            self.value(&scalar.result, format!("call {}", scalar.with(&symbol, &arguments)))
        };
        let lanes: Vec<_> = (0..overload.lanes).map(call).collect();
        let result = self.gather(prototype.result.lanes(), |_, lane| lanes[lane as usize].clone());
        self.ret(&result);
        let signature = prototype.with(&hidden("plain", function), &parameters);
        self.finish("internal ", &signature, "noinline")
    }
}
