"""A session's own spend, kept up to date at a cost that does not grow with the session."""

from rashomon.config import Config, Price
from rashomon.costs.spend import Spend, least, model_name, price
from rashomon_protocol.calls import Usage
from rashomon_protocol.records import Moment

# A response's usage can be revised while it streams, so the newest few are looked at again.
REVISABLE = 32


class Meter:
    def __init__(self) -> None:
        self._restart({}, {})

    def _restart(self, usages: dict[str, Usage], prices: dict[str, Price]) -> None:
        self._usages, self._prices = usages, prices
        self._counted: dict[str, tuple[Usage, float]] = {}
        self._usd = 0.0
        self.dearest = 0.0  # of any one response
        self.unpriced: set[str] = set()
        self._partial: dict[str, Moment] = {}  # for each reason, the latest usage that gave it
        self._settled: Moment = -1
        self._sides = 0

    @property
    def usd(self) -> float:
        return round(self._usd, 9)

    @property
    def responses(self) -> int:
        return len(self._counted) - self._sides

    @property
    def partial(self) -> list[str]:
        """Why the sum is a lower bound."""
        return sorted(reason for reason, time in self._partial.items() if time > self._settled)

    @property
    def spend(self) -> Spend:
        """Without token counts."""
        unpriced = tuple(sorted(self.unpriced))
        return Spend(
            None if unpriced else self.usd,
            self.usd,
            responses=self.responses,
            unpriced=unpriced,
            lower_bound=bool(self.partial),
        )

    def update(self, usages: dict[str, Usage], config: Config) -> None:
        if usages is not self._usages or config.prices != self._prices:
            self._restart(usages, config.prices)
        self._count_newest(config)
        if len(self._counted) != len(usages):  # some were withdrawn
            self._restart(usages, config.prices)
            self._count_newest(config)

    def _count_newest(self, config: Config) -> None:
        unchanged = 0
        for key, usage in reversed(self._usages.items()):
            before, paid = self._counted.get(key, (None, 0.0))
            if before is usage:
                if (unchanged := unchanged + 1) == REVISABLE:
                    return
                continue
            if (usd := 0.0 if usage.inherited else price(usage, config)) is None:
                self.unpriced.add(model_name(usage.model))
                usd = least(usage, config)
            self._sides += usage.side and not before
            if usage.settles:
                self._settled = usage.time
            elif usage.partial and not usage.inherited:
                self._partial[usage.partial] = max(usage.time, self._partial.get(usage.partial, 0))
            self._counted[key] = usage, usd
            self._usd += usd - paid
            self.dearest = max(self.dearest, 0 if usage.side else usd)
