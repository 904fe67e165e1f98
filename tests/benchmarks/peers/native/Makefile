# Builds one native peer in a copy of this folder: make liboqs.so, ntl.so or openssl.so.

SHARED = $(CXX) -std=c++20 -O2 -shared -fPIC -I. -o $@

liboqs.so:
	cd liboqs && cargo build --release --target-dir target
	cp liboqs/target/release/libpeer_liboqs.so $@
	rm -r liboqs/target

ntl.so:
	$(SHARED) ntl/peer.cpp -lntl

OPENSSL = openssl/vendor/openssl-src/openssl

# The archive has the internal functions that bn_gf2m.c calls, its PCLMULQDQ kernel among them.
openssl.so:
	cd openssl && touch unused.rs && cargo vendor --respect-source-config
	touch $(OPENSSL)/include/crypto/bn_conf.h
	$(CC) -O3 -fPIC -DOPENSSL_BN_ASM_GF2m -I$(OPENSSL)/include -c $(OPENSSL)/crypto/bn/bn_gf2m.c
	$(SHARED) openssl/peer.cpp bn_gf2m.o -l:libcrypto.a -Wl,-Bsymbolic
	rm -r openssl/vendor
