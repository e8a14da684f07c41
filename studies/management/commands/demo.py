from typing import Any

from common.accounts import entry_link
from common.management.commands import serve
from studies import demo


class Command(serve.Command):
    help = "Build a fictional catalog, launch an example study on it with simulated results, and serve."

    def before_serving(self) -> dict[str, Any]:
        with self.progress() as progress:
            study = demo.set_up(progress)
        return {
            **super().before_serving(),
            "link": study.link,
            "admin_link": entry_link("admin", administrator=True),
        }

    def describe(self, result: dict[str, Any]) -> str:
        return (
            f"Take part:  {result['link']}\n"
            f"Admin:      {result['admin_link']}\n"
            f"The admin link works once. The report is on the study's page, under Data.\n{super().describe(result)}"
        )
