from collections.abc import Iterable
from typing import Any

from pydantic import Field

from recommender.engine import audience
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.reasons import Reason
from recommender.engine.scoring import Algorithm, Request
from recommender.engine.storage import Floats, Rows


class PopularOptions(audience.AudienceOptions):
    popular_by: audience.Measure = Field("popularity", description="What 'popular' ranks by.")


class Popular(Algorithm):
    """The tracks with the most listeners or, without listens, the highest popularity score."""

    Options = PopularOptions

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        return audience.lacks(index, settings, [settings.popular_by])

    def needed_values(self, settings: Any) -> Iterable[str]:
        return settings.resemble

    def score(self, request: Request) -> Floats:
        return audience.counts(request, request.settings.popular_by)

    def explain(self, request: Request, rows: Rows) -> list[Reason]:
        return audience.reasons(request, request.settings.popular_by, rows)
