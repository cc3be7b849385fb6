//! Written by `make hard-cases`: for each function, the bits of every float whose result a double
//! within 1 ULP may round wrongly, and the bits of the right one.

#![expect(non_upper_case_globals)]

pub const acos: &[(u32, u32)] = &[(0x328885a3, 0x3fc90fdb), (0x39826222, 0x3fc907b5)];
pub const acosh: &[(u32, u32)] = &[(0x5e68984e, 0x422e4a21), (0x655890d3, 0x4254d1f9), (0x6eb1a8ec, 0x42845a89), (0x7967ec37, 0x42a1ffb7)];
pub const acospi: &[(u32, u32)] = &[(0xbad51373, 0x3f0021e9)];
pub const asin: &[(u32, u32)] = &[];
pub const asinh: &[(u32, u32)] = &[(0x4bdd65a5, 0x418f034b), (0x5e68984e, 0x422e4a21), (0x655890d3, 0x4254d1f9), (0x6eb1a8ec, 0x42845a89), (0x7967ec37, 0x42a1ffb7), (0xcbdd65a5, 0xc18f034b), (0xde68984e, 0xc22e4a21), (0xe55890d3, 0xc254d1f9), (0xeeb1a8ec, 0xc2845a89), (0xf967ec37, 0xc2a1ffb7)];
pub const asinpi: &[(u32, u32)] = &[];
pub const atan: &[(u32, u32)] = &[(0x3d8d6b23, 0x3d8d31c3), (0xbd8d6b23, 0xbd8d31c3)];
pub const atanh: &[(u32, u32)] = &[];
pub const atanpi: &[(u32, u32)] = &[(0x3f693531, 0x3e70d331), (0xbf693531, 0xbe70d331)];
pub const cbrt: &[(u32, u32)] = &[];
pub const cos: &[(u32, u32)] = &[(0x5922aa80, 0x3f08aebf), (0x5f18b878, 0x3f7f14bb), (0x6115cb11, 0x3f78142f), (0x7908cd73, 0x3f798bb5), (0xd922aa80, 0x3f08aebf), (0xdf18b878, 0x3f7f14bb), (0xe115cb11, 0x3f78142f), (0xf908cd73, 0x3f798bb5)];
pub const cosh: &[(u32, u32)] = &[(0x3d609528, 0x3f803145), (0xbd609528, 0x3f803145)];
pub const cospi: &[(u32, u32)] = &[];
pub const erf: &[(u32, u32)] = &[];
pub const erfc: &[(u32, u32)] = &[(0xb76c9f62, 0x3f800085)];
pub const exp: &[(u32, u32)] = &[];
pub const exp10: &[(u32, u32)] = &[];
pub const exp2: &[(u32, u32)] = &[(0x3b429d37, 0x3f804385), (0xb8d3d026, 0x3f7ffb69), (0xbcf3a937, 0x3f7ac6b1)];
pub const expm1: &[(u32, u32)] = &[(0x3dc252dd, 0x3dcbd76b)];
pub const lgamma: &[(u32, u32)] = &[(0x3b7c53aa, 0x40b1d661), (0x77ac5674, 0x7acf27b3), (0xb0d6f2ca, 0x41a23559)];
pub const log: &[(u32, u32)] = &[(0x3c413d3a, 0xc08e158f), (0x41178feb, 0x400fe5e7), (0x4665a9a6, 0x41198725), (0x4c5d65a5, 0x418f034b), (0x5ee8984e, 0x422e4a21), (0x65d890d3, 0x4254d1f9), (0x6f31a8ec, 0x42845a89), (0x79e7ec37, 0x42a1ffb7)];
pub const log10: &[(u32, u32)] = &[(0x0a4d4ce8, 0xc2000527), (0x0efeee7a, 0xc1e99d23), (0x120b93dc, 0xc1dad957), (0x13ae78d3, 0xc1d2d957), (0x2f149212, 0xc11de885)];
pub const log1p: &[(u32, u32)] = &[(0x35400003, 0x353fffff), (0x3710001b, 0x370ffff3), (0x3770004b, 0x376fffdb), (0x3efd81ad, 0x3ecdeee1), (0x41078feb, 0x400fe5e7), (0x4665a5a6, 0x41198725), (0x5ee8984e, 0x422e4a21), (0x65d890d3, 0x4254d1f9), (0x6f31a8ec, 0x42845a89), (0x79e7ec37, 0x42a1ffb7), (0xb53ffffd, 0xb5400001), (0xb70fffe5, 0xb710000d), (0xb76fffb5, 0xb7700025), (0xbb0ec8c4, 0xbb0ef0a5)];
pub const log2: &[(u32, u32)] = &[];
pub const rsqrt: &[(u32, u32)] = &[];
pub const sin: &[(u32, u32)] = &[(0x46199998, 0xbeb1fa5d), (0x55cafb2a, 0xbf7e7a17), (0x67a9242b, 0xbf7fab81), (0xc6199998, 0x3eb1fa5d), (0xd5cafb2a, 0x3f7e7a17), (0xe7a9242b, 0x3f7fab81)];
pub const sinh: &[(u32, u32)] = &[(0x3a1285ff, 0x3a1285ff), (0xba1285ff, 0xba1285ff)];
pub const sinpi: &[(u32, u32)] = &[];
pub const tan: &[(u32, u32)] = &[];
pub const tanh: &[(u32, u32)] = &[];
pub const tanpi: &[(u32, u32)] = &[];
pub const tgamma: &[(u32, u32)] = &[(0x27d43d43, 0x571a644b), (0x27de86a9, 0x57134133), (0x27e05475, 0x57121211)];
