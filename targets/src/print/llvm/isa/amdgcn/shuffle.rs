//! Reading another lane's word.
//!
//! `ds_bpermute_b32` does that from gfx8 on. But gfx10 and gfx11 run it on each half of a wave of
//! 64 as if that were a wave of 32, so there the words of the other half come one by one.

use super::{PURE, Ty, Typed, Writer, for_generations, generation, has_narrow_waves};

/// An instruction that only waves of 32 have, in a section that is thrown away. The assembler
/// prints the line that it refuses, with its comment.
const NARROW: &str = ".pushsection .oxclc,\\22e\\22\\0Av_cmp_f_u32_e32 vcc_lo, 0, v0 \
    ; oxclc: for -mwavefrontsize64, build the library with that option and this --cpu\\0A.popsection";

impl Writer<'_, '_> {
    pub(super) fn amdgcn_shuffle(&mut self, value: Typed, source: Typed) -> Typed {
        let generation = generation(self.machine);
        if let Some(..=7) = generation {
            return self.one_by_one(Typed::new(Ty::I1, "true"), [value.clone(), value, source]);
        }
        let byte = self.binary("shl", &source, &Typed::word(2));
        let near = self.intrinsic("amdgcn.ds.bpermute", Ty::I32, &[byte, value.clone()]);
        let has_halves = matches!(generation, Some(10 | 11));
        if !has_halves && generation.is_some() && self.machine.matched {
            return near;
        }
        let size = self.intrinsic("amdgcn.wavefrontsize", Ty::I32, &[]);
        let is_wide = self.compare("icmp eq", &size, 64);
        // Before release 20 the size is known too late to rid narrow waves of a loop.
        if !has_halves || has_narrow_waves(self.machine) && self.machine.llvm < 20 {
            let refusal = for_generations("/ 2 == 5", NARROW);
            let code = format!(r#"call i32 asm "{refusal}", "=v,0"({near}) {PURE}"#);
            let checked = self.value(Ty::I32, code);
            return self.select(&is_wide, &checked, &near);
        }
        let lane = self.amdgcn_lane();
        let distance = self.binary("xor", &lane, &source);
        let is_far = self.compare("icmp uge", &distance, 32);
        let is_far = self.binary("and", &is_far, &is_wide);
        self.one_by_one(is_far, [near, value, source])
    }

    /// The `value` of lane `source` where that is `wanted`, and elsewhere `other`. All lanes go
    /// round together, once for each source: `v_readlane_b32` reads any one lane for all.
    fn one_by_one(&mut self, wanted: Typed, [other, value, source]: [Typed; 3]) -> Typed {
        let read = if self.machine.llvm < 19 { "amdgcn.readlane" } else { "amdgcn.readlane.i32" };
        let all = self.amdgcn_ballot(wanted);
        let (before, head) = (self.block.clone(), self.label("sources"));
        self.line(format!("br label %{head}"));
        self.start_block(&head);
        let [waiting, result] = [(all, "waiting"), (other, "result")].map(|(first, name)| {
            let ways = format!("[ {}, %{before} ], [ %{head}.{name}, %{head}.next ]", first.name);
            self.value(&first.ty, format!("phi {} {ways}", first.ty))
        });
        let is_done = self.compare("icmp eq", &waiting, 0);
        self.line(format!("br {is_done}, label %{head}.end, label %{head}.next"));

        self.start_block(&format!("{head}.next"));
        let first =
            self.overloaded("cttz", Ty::I64, &[waiting.clone(), Typed::new(Ty::I1, "true")]);
        let first = self.cast("trunc", first, Ty::I32);
        let chosen = self.intrinsic(read, Ty::I32, &[source.clone(), first]);
        let word = self.intrinsic(read, Ty::I32, &[value, chosen.clone()]);
        let is_served = self.compare("icmp eq", &source, &chosen.name);
        let served = self.amdgcn_ballot(is_served.clone());
        let unserved = self.value(Ty::I64, format!("xor {served}, -1"));
        self.line(format!("%{head}.waiting = and {waiting}, {}", unserved.name));
        self.line(format!("%{head}.result = select {is_served}, {word}, {result}"));
        self.line(format!("br label %{head}"));
        self.start_block(&format!("{head}.end"));
        result
    }
}
