//! libdevice and OCML as one file for every GPU of a vendor, and for every LLVM from some release on.

use super::{Dialect, Pointers, bitcode};
use crate::api::Api;
use crate::machine::{Family, LLVM_VERSIONS, Library, Machine};

/// The triple and the data layout of NVIDIA's own libdevice. LLVM links a module that has both
/// into one for any other NVIDIA triple without a warning; before release 22, only if its file is
/// a `libdevice*.10.bc`.
const NVIDIA: [&str; 2] = ["nvptx64-nvidia-gpulibs", "e-i64:64-v16:16-v32:32-n16:32:64"];

/// AMD's, as of LLVM 15. Later releases bring the layout up to date as they read it.
const AMD: [&str; 2] = [
    "amdgcn-amd-amdhsa",
    "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-\
     v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7",
];

impl Machine {
    /// That of libdevice for any NVIDIA GPU and LLVM from 7 on, which is libNVVM's; or that of OCML
    /// for any AMD GPU and LLVM from 15 on. There is none for another API or an older release.
    pub fn portable(api: Api, llvm: u32) -> Option<Self> {
        let [triple, layout] = match api {
            Api::Libdevice if llvm >= Dialect::OLDEST => NVIDIA,
            Api::Ocml if llvm >= LLVM_VERSIONS.start => AMD,
            _ => return None,
        };
        Self::of_family(Family::of(triple).ok()?, triple, layout, llvm).with_api(api).ok()
    }

    /// The whole library as bitcode, if it is libdevice or OCML for a GPU.
    pub fn bitcode(&self) -> Option<Vec<u8>> {
        Library::whole(self).bitcode()
    }
}

impl Library {
    /// Its bitcode, if it is libdevice or OCML for a GPU. That has the triple and the layout of
    /// the [portable](Machine::portable) machine. It runs no tool.
    pub fn bitcode(mut self) -> Option<Vec<u8>> {
        let portable = Machine::portable(self.machine.api, self.machine.llvm);
        let portable = portable.filter(|portable| portable.family == self.machine.family)?;
        (self.machine.triple, self.machine.data_layout) = (portable.triple, portable.data_layout);
        let dialect = Dialect { pointers: Pointers::Typed, ..Dialect::of(portable.llvm) };
        Some(bitcode::assemble(&self.llvm_in(dialect)))
    }
}
