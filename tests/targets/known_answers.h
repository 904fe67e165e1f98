// Record 0 of the official known answers, for test programs without Python. Freestanding.
#pragma once

#include <array>
#include <cstring>
#include <initializer_list>

#include "kernels/keccak/sponge.h"

namespace known {

template <size_t N>
constexpr std::array<uint8_t, N / 2> from_hex(const char (&text)[N]) {
  const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'A' + 10; };
  std::array<uint8_t, N / 2> bytes{};
  for (size_t i = 0; i < N / 2; ++i) bytes[i] = digit(text[2 * i]) << 4 | digit(text[2 * i + 1]);
  return bytes;
}

template <size_t N>
bool starts_with(const uint8_t* bytes, const std::array<uint8_t, N>& prefix) {
  return std::memcmp(bytes, prefix.data(), N) == 0;
}

using Digest = std::array<uint8_t, 32>;

// SHA3-256 of the joined strings.
inline Digest digest(gf2ring::keccak::Permutation permute,
                     std::initializer_list<gf2ring::Bytes> strings) {
  gf2ring::keccak::Sponge sponge(gf2ring::keccak::kSha3_256, permute);
  for (const gf2ring::Bytes& string : strings) sponge.absorb(string.data, string.size);
  Digest out;
  sponge.squeeze(out.data(), out.size());
  return out;
}

// What NIST's generator gives at every level. Encapsulation discards its last 32 bytes.
inline constexpr auto kBikeKeygenRandomness = from_hex(
    "7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D"
    "B505D7CFAD1B497499323C8686325E4792F267AAFA3F87CA60D01CB54F29202A");
inline constexpr auto kBikeEncapsRandomness = from_hex(
    "EB4A7C66EF4EBA2DDB38C88D8BC706B1D639002198172A7B1942ECA8F6C001BA"
    "0000000000000000000000000000000000000000000000000000000000000000");

struct Answer {
  int level;
  Digest record;                    // of pk || sk || ct, by hashlib from the official file
  std::array<uint8_t, 8> secret;    // the start of ss
  std::array<uint8_t, 8> rejected;  // the same, with bit 0 of the ciphertext toggled
};

inline constexpr Answer kBike[] = {
    {1, from_hex("FC12FF135B16B16F2DEC853F9169B7A5EC819275A9E78BC91E074516F28E97B6"),
     from_hex("C748CC2121532EFE"), from_hex("2F3492F5D7E75F23")},
    {3, from_hex("EE4F5C0B8D0BE65B750F360EA2109397AE6BE27FDB682A60A3DC6F5ABE51FCE5"),
     from_hex("FEE9450F15A1A26B"), from_hex("33C3BAF93379440E")},
    {5, from_hex("55FC06D32CA7A5164CB8ABD1A91E95663D794523937D89872B58782D881A641A"),
     from_hex("E1E29C8D115DCBE5"), from_hex("A16038AA4A617DDD")},
};

// Version 2026-02: the key's seed, then the message and the salt. The rejections are by hashlib.
inline constexpr auto kHqcRandomness = from_hex(
    "CEFC0D60050E04C3171859E54BA888D2F670E22EBE926B0B307A65264FBC08F8"
    "3DECA12F8963918F537C67F2571FFFDE4BB80684D826860C7515CE86E35571F5"
    "FFF32BA9C40BE67657B1F25319C6E2AF");

inline constexpr Answer kHqc[] = {
    {1, from_hex("660C017A81E39F71796259EBB33DA18148F51928FDCD13875BD784F6479C2C46"),
     from_hex("56321ED955C76C4D"), from_hex("F3016BAA9DB8551E")},
    {3, from_hex("9495452778170EFE102EEBAF0DE63B3646112D9AD1E3F2F16B9A424C53FA690A"),
     from_hex("5E5AEA663E602462"), from_hex("67B2E6ADA4006E7F")},
    {5, from_hex("EC652698041017491C63B58146ACFEDF6FB41188B75F4D5DC4FF2E96FEAAC94B"),
     from_hex("79B1D284DAA69112"), from_hex("8A6DFB83966D817F")},
};

// Version 5.0 has no official file. On the same randomness, these are the secrets that pqcrypto
// 1.0.0 decapsulates, with the digests of the keys and ciphertexts that it was given.
inline constexpr Answer kHqc50[] = {
    {1, from_hex("4C700CCC9552F44D5B00AAAD2732CB30209D0C8CE9075D99F066589547EF97C5"),
     from_hex("31D476B2A4D41B49"), from_hex("5C524294571AEFC6")},
    {3, from_hex("E828A25DF39215A4545CFB5AB4D33D42933020DF742EB09A5EED042C02840691"),
     from_hex("60EBD7334B5C208E"), from_hex("2D0B9A720072BA2F")},
    {5, from_hex("67AD4D778C288D604A3232F57ECDF3DAC12300F2EEA1F46663DEF272210A02BE"),
     from_hex("E1FAA1034599A269"), from_hex("53596E3B8DE6ED2F")},
};

// Version 5.1, laid out as above. NIST's generator gives each level another salt.
inline constexpr std::array<uint8_t, 80> kHqc51Randomness[] = {
    from_hex("7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D"
             "8626ED79D451140800E03B59B956F821EFB3B24DA2BCF2C843FF1580EF5A1C1B"
             "00000000000000000000000000000000"),
    from_hex("7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D"
             "8626ED79D451140800E03B59B956F8210E556067407D13DC147C03F7A5BEBBA4"
             "06C8FAE1874D7F130000000000000000"),
    from_hex("7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D"
             "8626ED79D451140800E03B59B956F8210E556067407D13DC90FA9E8B872BFB8F"
             "147C03F7A5BEBBA406C8FAE1874D7F13"),
};

inline constexpr Answer kHqc51[] = {
    {1, from_hex("8C4B8D84030C9EA2773C0F0F7FF8D9BEF0A30BAB5CCDDCDF1A40BDC5C5A5CEAF"),
     from_hex("68E999C2931D3754"), from_hex("6BBE6AEF59C40EEB")},
    {3, from_hex("1DF84212F8EC887EE664727C47776F25BE15CFECB90FBC179B595096DC9F43A2"),
     from_hex("8B7E784FD0A71AA2"), from_hex("D22B0A99020F236F")},
    {5, from_hex("B91B4C79DD50873A5DE3E80DF09729A55BE93DC636344581DD8058C1217B8519"),
     from_hex("5F6EC41A35AAD41D"), from_hex("21024C8C992E2959")},
};

}  // namespace known
