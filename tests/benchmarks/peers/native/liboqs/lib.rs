//! liboqs' BIKE for ctypes. Each function repeats its operation `n` times, so that a benchmark
//! pays for one foreign call. The caller sizes every buffer.

use oqs_sys::common::{OQS_init, OQS_STATUS};
use oqs_sys::kem::{OQS_KEM_decaps, OQS_KEM_encaps, OQS_KEM_keypair, OQS_KEM_new, OQS_KEM};
use std::ffi::c_char;

#[no_mangle]
pub unsafe extern "C" fn peer_kem(name: *const c_char) -> *mut OQS_KEM {
    OQS_init();
    OQS_KEM_new(name)
}

/// The bytes of a public key, a secret key, a ciphertext and a shared secret.
#[no_mangle]
pub unsafe extern "C" fn peer_sizes(kem: &OQS_KEM, out: &mut [usize; 4]) {
    *out = [
        kem.length_public_key,
        kem.length_secret_key,
        kem.length_ciphertext,
        kem.length_shared_secret,
    ];
}

macro_rules! kem_operation {
    ($name:ident, $call:ident, $($buffer:ident),+) => {
        #[no_mangle]
        pub unsafe extern "C" fn $name(n: usize, kem: &OQS_KEM, $($buffer: *mut u8),+) -> bool {
            (0..n).all(|_| $call(kem, $($buffer),+) == OQS_STATUS::OQS_SUCCESS)
        }
    };
}

kem_operation!(peer_keygen, OQS_KEM_keypair, pk, sk);
kem_operation!(peer_encaps, OQS_KEM_encaps, ct, ss, pk);
kem_operation!(peer_decaps, OQS_KEM_decaps, ss, ct, sk);

// Operands are little-endian, 64-byte aligned and zero-padded to 8192 bytes.
macro_rules! ring_operation {
    ($name:ident, $call:ident, $($buffer:ident),+) => {
        #[no_mangle]
        pub unsafe extern "C" fn $name(n: usize, $($buffer: *mut u8),+) {
            extern "C" {
                fn $call($($buffer: *mut u8),+);
            }
            for _ in 0..n {
                $call($($buffer),+);
            }
        }
    };
}

ring_operation!(peer_mul_l1, OQS_KEM_bike_l1_gf2x_mod_mul, c, a, b);
ring_operation!(peer_mul_l3, OQS_KEM_bike_l3_gf2x_mod_mul, c, a, b);
ring_operation!(peer_mul_l5, OQS_KEM_bike_l5_gf2x_mod_mul, c, a, b);
ring_operation!(peer_inverse_l1, OQS_KEM_bike_l1_gf2x_mod_inv, c, a);
ring_operation!(peer_inverse_l3, OQS_KEM_bike_l3_gf2x_mod_inv, c, a);
ring_operation!(peer_inverse_l5, OQS_KEM_bike_l5_gf2x_mod_inv, c, a);
