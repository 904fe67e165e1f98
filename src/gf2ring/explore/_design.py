"""From a security level and a failure rate to a BIKE-like scheme."""

from __future__ import annotations

import html
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gf2ring import bike, experiments, mdpc
from gf2ring._util.checks import choice as one_of
from gf2ring._util.checks import integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._analysis._decoders import check_options, completed
from gf2ring.experiments._analysis._least_r import OutOfReachError, evidence_of, log2_target, meets
from gf2ring.experiments._rare._rare_dfr import rate_by_cause
from gf2ring.explore._sizes import block_sizes, recommend

if TYPE_CHECKING:
    import pandas as pd

_GATES = 15  # log2 of the bit operations in one trial of a key: NIST counts 2^143 for AES-128
_LARGER = 1.1  # the sizes up to this multiple of the least are considered
_OPERATIONS = ["keygen", "encaps", "decaps"]
_VERSION = "5.2"


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    """A parameter set from `design`. It rests on estimates, and is no proof.

    Attributes:
        r: The least block size that meets the failure rate.
        d: The weight of each block of the key.
        t: The weight of the error.
        decoder: The `mdpc.Decoder` at r.
        evidence: The failure rate by size and cause, as from `experiments.least_r`.
        table: Sizes, attack costs, failure rates and times, with a column for each choice of r:
            ``least``; ``software``, whose inverse is the fastest here; and ``hardware``, whose
            addition chain is the shortest. ``table.to_latex(float_format="%.1f")`` typesets it.
        decoders: The decoder of each column.
        assumptions: What the result rests on, in sentences.
    """

    r: int
    d: int
    t: int
    decoder: mdpc.Decoder
    evidence: pd.DataFrame
    table: pd.DataFrame
    decoders: dict[str, mdpc.Decoder]
    assumptions: tuple[str, ...]

    def kem(self, choice: str = "least") -> bike.KEM:
        """Return the native KEM for ``"least"``, ``"software"`` or ``"hardware"``."""
        return _kem(self.decoders[one_of("choice", choice, self.decoders)])

    def __repr__(self) -> str:
        table = self.table.to_string(float_format="{:.1f}".format)
        return "\n".join([table, "", *(f"- {sentence}" for sentence in self.assumptions)])

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{html.escape(sentence)}</li>" for sentence in self.assumptions)
        return f"{self.table.to_html(float_format='{:.1f}'.format)}<ul>{items}</ul>"


def design(
    *,
    security: int,
    dfr: float,
    seed: int,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
    **decoder_options: Any,
) -> Design:
    """Choose d, t, a threshold and r for a BIKE-like KEM, and time it.

    d and t are the least at which `mdpc.attack_costs` reach the security level at a low guess of r.
    Attacks cost a little more at a larger r, so there may be a little to spare. r comes from
    `experiments.least_r`. Of the primes up to 10% larger, it also takes the best for software and
    for hardware, if their own rates meet the target. **The result rests on estimates and is no
    proof.** It takes up to minutes for a toy, and can take hours at real sizes.

    Args:
        security: The bits of a symmetric key that is as hard to find, from 16 to 256. As in
            NIST's categories, 128 asks for 2^143 bit operations.
        dfr: The highest failure rate, such as ``2**-64``. A key that is used more than once needs
            ``2**-security``.
        seed: A non-negative integer, which fixes all but the times and the choice for software.
        out: A CSV file that saves the work, so that the same call resumes.
        workers: As for `experiments.dfr`.
        executor: As for `experiments.dfr`.
        progress: Whether to show bars. By default, only in terminals and notebooks.
        **decoder_options: Those of a constant-time `mdpc.Decoder` of two blocks. The default is
            BIKE 5.2's: ``algorithm="bike_flip"``, with `mdpc.Threshold.fitted` at each size.

    Returns:
        A `Design`.

    Raises:
        ValueError: If no r is shown to meet the rate.
    """
    require("explore.design", "pandas", "scipy", "cryptographic_estimators")
    import pandas as pd

    check_options(decoder_options, design)
    security, goal = integer("security", security, 16, 256), log2_target(dfr)
    work = security + _GATES
    options: dict[str, Any] = {"algorithm": "bike_flip"} | decoder_options
    where: dict[str, Any] = {"seed": integer("seed", seed, 0), "out": out, "progress": progress}
    where |= {"workers": workers, "executor": executor}

    def decoder(r: int) -> mdpc.Decoder:
        return mdpc.Decoder(r, d, t, **completed(r, d, t, options))

    # Attacks cost a little more as r grows. So guess r low, and start again if that was too high.
    d, t, size = 5, 8, int(recommend(work**2 // 2, work**2 // 2 + 500)["r"][0])
    while (weights := _least_weights(size, d, t, work)) != (d, t):
        d, t = weights
        _kem(decoder(size))  # refuses an unsafe decoder before the long work
        size, found = _least_r(d, t, dfr=dfr, **where, **options)

    known = found.evidence.groupby("r")["meets"].all().to_dict()
    evidence = [found.evidence]

    def will_do(r: int) -> bool:
        if min(mdpc.attack_costs(r, d, t)) < work:
            return False
        if r not in known:
            rate = rate_by_cause(r, d, t, target=dfr, **where, **completed(r, d, t, options))
            known[r] = meets(rate, goal)
            evidence.append(evidence_of({r: rate}, goal))
        return bool(known[r])

    decoders = {"least": decoder(size)}
    for name, cost in ("software", "predicted_microseconds"), ("hardware", "shortest_chain"):
        cheapest_first = recommend(size, int(size * _LARGER), cost=cost)["r"].tolist()[::-1]
        decoders[name] = decoder(next(filter(will_do, cheapest_first)))
    rates = pd.concat(evidence).sort_values("r", kind="stable", ignore_index=True)
    assumptions = (
        f"Attacks: Stern's information-set decoding needs at least 2^{work} bit operations, by "
        "cryptographic-estimators. Other algorithms can be a few bits cheaper.",
        f"Failures: the rate, averaged over keys, is estimated to be at most 2^{goal:.4g}. It is "
        "too low if a kind of failure hid from every search.",
        "The search for a cause ends once that cannot reach the target. So small terms may be too "
        "low, and NaN means that only an upper end is estimated.",
        f"The search: {found.reason}",
        *["The target is too high for a key that is used more than once."] * (goal > -security),
        f"The scheme is BIKE {_VERSION} with {decoders['least']!r}.",
        "Times are of single calls from Python on this machine.",
        "This is no proof of security, and the code is unaudited.",
    )
    table = _table(decoders, rates)
    return Design(size, d, t, decoders["least"], rates, table, decoders, assumptions)


def _least_r(d: int, t: int, **arguments: Any) -> tuple[int, experiments.LeastR]:
    """Raise if there is no r. The search's advice names arguments that `design` does not take."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "No r ")
            found = experiments.least_r(d, t, **arguments)
        if found.r is not None:
            return found.r, found
        reason = f"With d={d} and t={t}: {found.reason}"
    except OutOfReachError as error:
        reason = str(error)
    raise ValueError(
        f"{reason} Here a higher 'security' raises d; experiments.least_r takes any d and 'max_r'."
    )


def _kem(decoder: mdpc.Decoder) -> bike.KEM:
    return bike.KEM(decoder=decoder, version=_VERSION)


def _least_weights(r: int, d: int, t: int, work: int) -> tuple[int, int]:
    """Raise the odd d, and t, until both attacks take 2^work.

    A unit of d adds about 2 bits, and one of t about 1, so these steps do not overshoot.
    """
    while min(costs := mdpc.attack_costs(r, d, t)) < work:
        d += 2 * max(1, int((work - costs.key) / 5)) * (costs.key < work)
        t += max(1, int((work - costs.message) / 1.25)) * (costs.message < work)
    return d, t


def _table(decoders: dict[str, mdpc.Decoder], evidence: pd.DataFrame) -> pd.DataFrame:
    """The names of the rows hold nothing that LaTeX would need escaped."""
    import pandas as pd

    kems = {decoder.r: _kem(decoder) for decoder in decoders.values()}
    timed = experiments.timing(list(kems.values()), _OPERATIONS, rounds=100, progress=False)
    times = timed.set_index(["r", "operation"])["microseconds"]
    causes = evidence[evidence["r"].isin(kems) & evidence["log2_term"].notna()]["cause"].unique()

    def column(decoder: mdpc.Decoder) -> pd.Series[Any]:
        r, d, t = decoder.r, decoder.d, decoder.t
        sizes, costs = kems[r].sizes, mdpc.attack_costs(r, d, t)
        rates, facts = evidence[evidence["r"] == r], block_sizes(r, r).iloc[0]
        terms = rates.set_index("cause")["log2_term"].reindex(causes)
        values = {
            **{"r": r, "d": d, "t": t, "wt(r - 2)": facts["wt"]},
            "products in the shortest chain": facts["shortest_chain"],
            "public key (bytes)": sizes.public_key,
            "ciphertext (bytes)": sizes.ciphertext,
            "key attack (log2)": costs.key,
            "message attack (log2)": costs.message,
            "failure rate (log2)": rates["log2_dfr"].iloc[0],
            "its upper end (log2)": rates["log2_sum_high"].iloc[0],
            **{f"from {cause} (log2)": term for cause, term in terms.items()},
            **{f"{name} (microseconds)": times[r, name] for name in _OPERATIONS},
        }
        return pd.Series(values, dtype=object)

    return pd.DataFrame({name: column(decoder) for name, decoder in decoders.items()})
