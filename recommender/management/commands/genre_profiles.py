from argparse import ArgumentParser
from typing import Any

from common import commands
from common.spreadsheet import csv_text
from recommender.engine.genres import MIN_LISTENERS, country_profiles
from recommender.models import find_catalog


class Command(commands.Command):
    help = "Print as CSV what each country listens to, by genre, and how far that is from the mean of all countries."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the catalog")
        parser.add_argument(
            "--min-listeners",
            type=int,
            default=MIN_LISTENERS,
            metavar="N",
            help="leave out countries with fewer (default: %(default)s)",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        found = country_profiles(find_catalog(options["name"]).index, options["min_listeners"])
        countries = zip(
            found.countries, found.listeners, found.mainstreaminess, found.shares, found.deviations, strict=True
        )
        rows = [
            {
                "country": country,
                "listeners": listeners,
                "mainstreaminess": round(mainstreaminess, 6),
                "genre": genre,
                "share": round(float(share), 6),
                "deviation": round(float(deviation), 6),
            }
            for country, listeners, mainstreaminess, shares, deviations in countries
            for genre, share, deviation in zip(found.genres, shares, deviations, strict=True)
        ]
        return {"profiles": rows}

    def describe(self, result: dict[str, Any]) -> str:
        return csv_text(result["profiles"], list(result["profiles"][0]))
