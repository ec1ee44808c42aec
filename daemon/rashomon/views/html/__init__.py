"""`report --html`: one page that needs no other file, no network and no script."""

from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from rashomon.claims.auditor import Auditor
from rashomon.config import Config
from rashomon.session.model import Session
from rashomon.text import plural
from rashomon.views.html.page import PageBuilder
from rashomon.views.report_types import Report
from rashomon_protocol import __version__
from rashomon_protocol.paths import DataDir


def render(
    report: Report, session: Session, data: DataDir, config: Config, excerpts: bool, auditor: Auditor | None = None
) -> str:
    """`report` is the whole one. Without `excerpts`, the page holds no string taken from the session.

    Give the report's `auditor` to save reading each call again.
    """
    templates = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["plural"] = plural
    page = PageBuilder(report, session, data, config, excerpts, auditor).build()
    style = files(__name__).joinpath("report.css").read_text("utf-8")
    return templates.get_template("report.html").render(page=page, style=style, version=__version__)
