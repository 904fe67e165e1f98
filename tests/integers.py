"""The ring on plain Python integers: the expected values at any r. Bit i is x^i."""


def galois_poly(a):
    """The same polynomial in galois, by a call that its versions 0.4 and 0.5 share."""
    import galois

    return galois.Poly([int(digit) for digit in f"{a:b}"])


def reduce(a, r):
    while a >> r:
        a = (a & ((1 << r) - 1)) ^ (a >> r)
    return a


def carryless(a, b):
    """The product in GF(2)[x]: Karatsuba over shifts and additions."""
    if min(a.bit_count(), b.bit_count()) > 2048:
        k = max(a.bit_length(), b.bit_length()) // 2
        a0, a1, b0, b1 = a & ((1 << k) - 1), a >> k, b & ((1 << k) - 1), b >> k
        low, high = carryless(a0, b0), carryless(a1, b1)
        return low ^ (low ^ high ^ carryless(a0 ^ a1, b0 ^ b1)) << k ^ high << 2 * k
    if a.bit_count() > b.bit_count():
        a, b = b, a
    product = 0
    for i in support(a):
        product ^= b << i
    return product


def mul(a, b, r):
    return reduce(carryless(a, b), r)


def support(a):
    return [i for i, digit in enumerate(reversed(f"{a:b}")) if digit == "1"]


def substitute(a, step, r):
    """a(x^step)."""
    digits = bytearray(b"0" * r)
    for i in support(a):
        digits[i * step % r] ^= 1
    return int(digits[::-1], 2)


def gcd(a, b):
    while b:
        while (distance := a.bit_length() - b.bit_length()) >= 0:
            a ^= b << distance
        a, b = b, a
    return a


def is_unit(a, r):
    return gcd(1 << r | 1, a) == 1
