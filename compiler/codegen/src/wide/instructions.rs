//! The instructions of AVX2 and AVX-512 for the operations on lanes.

use iced_x86::Code;
use rimage_ir::{Binary, Lanes};
use rimage_universe::{Arith, Cond, Kind, Storage};

pub fn of_two(lanes: Lanes, storage: Storage) -> Option<Code> {
    use {Arith::*, Code::*, Storage::*};
    Some(match (lanes, storage) {
        (Lanes::Arith(And), _) => VEX_Vpand_ymm_ymm_ymmm256,
        (Lanes::Arith(Or), _) => VEX_Vpor_ymm_ymm_ymmm256,
        (Lanes::Arith(Xor), _) => VEX_Vpxor_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Byte) => VEX_Vpaddb_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Short) => VEX_Vpaddw_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Int) => VEX_Vpaddd_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Long) => VEX_Vpaddq_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Float) => VEX_Vaddps_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Double) => VEX_Vaddpd_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Byte) => VEX_Vpsubb_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Short) => VEX_Vpsubw_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Int) => VEX_Vpsubd_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Long) => VEX_Vpsubq_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Float) => VEX_Vsubps_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Double) => VEX_Vsubpd_ymm_ymm_ymmm256,
        (Lanes::Arith(Mul), Short) => VEX_Vpmullw_ymm_ymm_ymmm256,
        (Lanes::Arith(Mul), Int) => VEX_Vpmulld_ymm_ymm_ymmm256,
        (Lanes::Arith(Mul), Float) => VEX_Vmulps_ymm_ymm_ymmm256,
        (Lanes::Arith(Mul), Double) => VEX_Vmulpd_ymm_ymm_ymmm256,
        (Lanes::Arith(Div), Float) => VEX_Vdivps_ymm_ymm_ymmm256,
        (Lanes::Arith(Div), Double) => VEX_Vdivpd_ymm_ymm_ymmm256,
        (Lanes::Arith(Shl), Int) => VEX_Vpsllvd_ymm_ymm_ymmm256,
        (Lanes::Arith(Shl), Long) => VEX_Vpsllvq_ymm_ymm_ymmm256,
        (Lanes::Arith(Shr), Int) => VEX_Vpsravd_ymm_ymm_ymmm256,
        (Lanes::Arith(Ushr), Int) => VEX_Vpsrlvd_ymm_ymm_ymmm256,
        (Lanes::Arith(Ushr), Long) => VEX_Vpsrlvq_ymm_ymm_ymmm256,
        (Lanes::Binary(Binary::Min), Int) => VEX_Vpminsd_ymm_ymm_ymmm256,
        (Lanes::Binary(Binary::Max), Int) => VEX_Vpmaxsd_ymm_ymm_ymmm256,
        (Lanes::Compare(Cond::Eq), Int) => VEX_Vpcmpeqd_ymm_ymm_ymmm256,
        (Lanes::Compare(Cond::Eq), Long) => VEX_Vpcmpeqq_ymm_ymm_ymmm256,
        (Lanes::Compare(Cond::Gt), Int) => VEX_Vpcmpgtd_ymm_ymm_ymmm256,
        (Lanes::Compare(Cond::Gt), Long) => VEX_Vpcmpgtq_ymm_ymm_ymmm256,
        _ => return None,
    })
}

/// The instruction that makes lanes of twice the size from the low half of a vector.
pub fn widening(lanes: Lanes, storage: Storage) -> Option<Code> {
    use {Code::*, Storage::*};
    Some(match (lanes, storage) {
        (Lanes::SignExtend, Byte) => VEX_Vpmovsxbw_ymm_xmmm128,
        (Lanes::SignExtend, Short) => VEX_Vpmovsxwd_ymm_xmmm128,
        (Lanes::SignExtend, Int) => VEX_Vpmovsxdq_ymm_xmmm128,
        (Lanes::ZeroExtend, Short) => VEX_Vpmovzxwd_ymm_xmmm128,
        (Lanes::Convert(Kind::Double), Int) => VEX_Vcvtdq2pd_ymm_xmmm128,
        (Lanes::Convert(Kind::Double), Float) => VEX_Vcvtps2pd_ymm_xmmm128,
        _ => return None,
    })
}

/// The instruction of AVX-512 that does the same on registers of twice the size.
pub fn doubled(code: Code) -> Code {
    use Code::*;
    match code {
        VEX_Vpand_ymm_ymm_ymmm256 => EVEX_Vpandd_zmm_k1z_zmm_zmmm512b32,
        VEX_Vpor_ymm_ymm_ymmm256 => EVEX_Vpord_zmm_k1z_zmm_zmmm512b32,
        VEX_Vpxor_ymm_ymm_ymmm256 => EVEX_Vpxord_zmm_k1z_zmm_zmmm512b32,
        VEX_Vpaddb_ymm_ymm_ymmm256 => EVEX_Vpaddb_zmm_k1z_zmm_zmmm512,
        VEX_Vpaddw_ymm_ymm_ymmm256 => EVEX_Vpaddw_zmm_k1z_zmm_zmmm512,
        VEX_Vpaddd_ymm_ymm_ymmm256 => EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32,
        VEX_Vpaddq_ymm_ymm_ymmm256 => EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64,
        VEX_Vaddps_ymm_ymm_ymmm256 => EVEX_Vaddps_zmm_k1z_zmm_zmmm512b32_er,
        VEX_Vaddpd_ymm_ymm_ymmm256 => EVEX_Vaddpd_zmm_k1z_zmm_zmmm512b64_er,
        VEX_Vpsubb_ymm_ymm_ymmm256 => EVEX_Vpsubb_zmm_k1z_zmm_zmmm512,
        VEX_Vpsubw_ymm_ymm_ymmm256 => EVEX_Vpsubw_zmm_k1z_zmm_zmmm512,
        VEX_Vpsubd_ymm_ymm_ymmm256 => EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32,
        VEX_Vpsubq_ymm_ymm_ymmm256 => EVEX_Vpsubq_zmm_k1z_zmm_zmmm512b64,
        VEX_Vsubps_ymm_ymm_ymmm256 => EVEX_Vsubps_zmm_k1z_zmm_zmmm512b32_er,
        VEX_Vsubpd_ymm_ymm_ymmm256 => EVEX_Vsubpd_zmm_k1z_zmm_zmmm512b64_er,
        VEX_Vpmullw_ymm_ymm_ymmm256 => EVEX_Vpmullw_zmm_k1z_zmm_zmmm512,
        VEX_Vpmulld_ymm_ymm_ymmm256 => EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32,
        VEX_Vmulps_ymm_ymm_ymmm256 => EVEX_Vmulps_zmm_k1z_zmm_zmmm512b32_er,
        VEX_Vmulpd_ymm_ymm_ymmm256 => EVEX_Vmulpd_zmm_k1z_zmm_zmmm512b64_er,
        VEX_Vdivps_ymm_ymm_ymmm256 => EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er,
        VEX_Vdivpd_ymm_ymm_ymmm256 => EVEX_Vdivpd_zmm_k1z_zmm_zmmm512b64_er,
        VEX_Vpsllvd_ymm_ymm_ymmm256 => EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32,
        VEX_Vpsllvq_ymm_ymm_ymmm256 => EVEX_Vpsllvq_zmm_k1z_zmm_zmmm512b64,
        VEX_Vpsravd_ymm_ymm_ymmm256 => EVEX_Vpsravd_zmm_k1z_zmm_zmmm512b32,
        VEX_Vpsrlvd_ymm_ymm_ymmm256 => EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32,
        VEX_Vpsrlvq_ymm_ymm_ymmm256 => EVEX_Vpsrlvq_zmm_k1z_zmm_zmmm512b64,
        VEX_Vpminsd_ymm_ymm_ymmm256 => EVEX_Vpminsd_zmm_k1z_zmm_zmmm512b32,
        VEX_Vpmaxsd_ymm_ymm_ymmm256 => EVEX_Vpmaxsd_zmm_k1z_zmm_zmmm512b32,
        VEX_Vpmovsxbw_ymm_xmmm128 => EVEX_Vpmovsxbw_zmm_k1z_ymmm256,
        VEX_Vpmovsxwd_ymm_xmmm128 => EVEX_Vpmovsxwd_zmm_k1z_ymmm256,
        VEX_Vpmovsxdq_ymm_xmmm128 => EVEX_Vpmovsxdq_zmm_k1z_ymmm256,
        VEX_Vpmovzxwd_ymm_xmmm128 => EVEX_Vpmovzxwd_zmm_k1z_ymmm256,
        VEX_Vcvtdq2pd_ymm_xmmm128 => EVEX_Vcvtdq2pd_zmm_k1z_ymmm256b32_er,
        VEX_Vcvtps2pd_ymm_xmmm128 => EVEX_Vcvtps2pd_zmm_k1z_ymmm256b32_sae,
        VEX_Vmovdqa_ymm_ymmm256 => EVEX_Vmovdqa32_zmm_k1z_zmmm512,
        VEX_Vmovaps_ymm_ymmm256 => EVEX_Vmovaps_zmm_k1z_zmmm512,
        VEX_Vfmadd231ps_ymm_ymm_ymmm256 => EVEX_Vfmadd231ps_zmm_k1z_zmm_zmmm512b32_er,
        VEX_Vfmadd231pd_ymm_ymm_ymmm256 => EVEX_Vfmadd231pd_zmm_k1z_zmm_zmmm512b64_er,
        VEX_Vcvtpd2ps_xmm_ymmm256 => EVEX_Vcvtpd2ps_ymm_k1z_zmmm512b64_er,
        VEX_Vcvtdq2ps_ymm_ymmm256 => EVEX_Vcvtdq2ps_zmm_k1z_zmmm512b32_er,
        VEX_Vsqrtpd_ymm_ymmm256 => EVEX_Vsqrtpd_zmm_k1z_zmmm512b64_er,
        _ => unreachable!("{code:?} has a sequence of its own in AVX-512"),
    }
}

/// The comparison of AVX-512, which sets a mask register. It comes with the predicate, its last operand.
pub fn comparison(cond: Cond, storage: Storage) -> Option<(Code, i32)> {
    use Code::*;
    let of_integers = [(Cond::Eq, 0), (Cond::Gt, 6)].into_iter().find(|it| it.0 == cond).map(|it| it.1);
    Some(match storage {
        Storage::Int => (EVEX_Vpcmpd_kr_k1_zmm_zmmm512b32_imm8, of_integers?),
        Storage::Long => (EVEX_Vpcmpq_kr_k1_zmm_zmmm512b64_imm8, of_integers?),
        Storage::Float => (EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae, float_predicate(cond)?),
        Storage::Double => (EVEX_Vcmppd_kr_k1_zmm_zmmm512b64_imm8_sae, float_predicate(cond)?),
        _ => return None,
    })
}

/// These are false for a NaN.
pub fn float_predicate(cond: Cond) -> Option<i32> {
    [(Cond::Eq, 0x00), (Cond::Ge, 0x1d), (Cond::Gt, 0x1e)].into_iter().find(|it| it.0 == cond).map(|it| it.1)
}
