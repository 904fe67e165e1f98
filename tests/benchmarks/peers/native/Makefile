# Builds one native peer in a copy of this folder, as fast as this CPU allows: make NAME.so.

SHARED = $(CXX) -std=c++20 -O2 -shared -fPIC -I. -o $@
VENDOR = cd $(@:.so=) && touch unused.rs && cargo vendor --quiet --respect-source-config
JOBS = -j$$(nproc)

# liboqs' own test for VPCLMULQDQ never passes, which would leave its fastest product out.
liboqs.so:
	$(VENDOR) && mv vendor/oqs-sys . && rm -r vendor
	sed -i 's/if(CAN_COMPILE_VPCLMUL)/if(TRUE)/' liboqs/oqs-sys/liboqs/src/kem/bike/CMakeLists.txt
	cd liboqs && cargo build --quiet --release --target-dir target \
	  --config 'patch.crates-io.oqs-sys.path="oqs-sys"'
	cp liboqs/target/release/libpeer_liboqs.so $@
	nm $@ | grep -q gf2x_mul_base_vpclmul

HQC = hqc/vendor/pqcrypto-hqc/pqclean

hqc.so:
	$(VENDOR)
	$(CC) -O3 -mavx2 -mbmi -mpclmul -shared -fPIC -Wl,-Bsymbolic -I$(HQC)/common -o $@ hqc/peer.c \
	  $(HQC)/crypto_kem/hqc-rmrs-*/avx2/gf2x.c

# Debian's binaries of NTL and gf2x hold no carry-less multiplication, so its sources are built.
# apt gets lists of its own, and the system's stay as they are.
APT = apt-get -qq -o Dir::Etc::SourceList=$(CURDIR)/sources.list -o Dir::Etc::SourceParts=- \
  -o Dir::State::Lists=$(CURDIR)/lists -o Dir::Cache=$(CURDIR)
KEYRING = /usr/share/keyrings/debian-archive-keyring.gpg
NATIVE = -O2 -march=native -fPIC -ffunction-sections -fvisibility=hidden
NTL_OBJECTS = GF2X.o GF2X1.o GF2XVec.o GF2.o vec_GF2.o WordVector.o ZZ.o lip.o tools.o ctools.o \
  thread.o fileio.o BasicThreadPool.o GetTime.o GetPID.o

ntl.so:
	apt-get indextargets --format 'deb-src [signed-by=$(KEYRING)] $$(REPO_URI) $$(RELEASE) main' \
	  'Label: Debian' | sort -u > sources.list
	mkdir -p lists/partial && $(APT) update && $(APT) source gf2x ntl
	cd gf2x-*/ && ./configure --quiet --prefix=$(CURDIR)/gf2x --disable-shared CFLAGS="$(NATIVE)" && \
	  make --silent $(JOBS) install
	objdump -d gf2x/lib/libgf2x.a | grep -q pclmul
	cd ntl-*/src && ./configure CXX=$(CXX) CXXFLAGS="$(NATIVE)" NTL_GMP_LIP=off NTL_GF2X_LIB=on \
	  GF2X_PREFIX=$(CURDIR)/gf2x && make --silent setup-phase && make --silent $(JOBS) $(NTL_OBJECTS)
	objdump -d ntl-*/src/GF2X.o | grep -q pclmul
	$(SHARED) -march=native -I ntl-*/include ntl/peer.cpp $(NTL_OBJECTS:%=ntl-*/src/%) \
	  gf2x/lib/libgf2x.a -Wl,-Bsymbolic,--gc-sections,--no-undefined

OPENSSL = openssl/vendor/openssl-src/openssl

# The archive has the internal functions that bn_gf2m.c calls, its PCLMULQDQ kernel among them.
openssl.so:
	$(VENDOR)
	touch $(OPENSSL)/include/crypto/bn_conf.h
	$(CC) -O3 -fPIC -DOPENSSL_BN_ASM_GF2m -I$(OPENSSL)/include -c $(OPENSSL)/crypto/bn/bn_gf2m.c
	$(SHARED) openssl/peer.cpp bn_gf2m.o -l:libcrypto.a -Wl,-Bsymbolic
