"""Reports and tables as files. Each is made when it is asked for, from what its asker may see."""

from collections.abc import Callable
from mimetypes import guess_type
from typing import TypeVar
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from pipelines.cohort.user_sql import run_query
from pipelines.cohort.views import VIEW_NAMES, Views
from pipelines.records.findings import Refusal
from workbench.care import tombstones
from workbench.care.backups import note_backup
from workbench.care.export import export
from workbench.case import read_case
from workbench.charts.images import week_chart_png
from workbench.chat.kept_messages import photo_of
from workbench.insight.progress import Progress
from workbench.insight.reading import read_one, read_views, require_consent
from workbench.insight.selection import Selection
from workbench.reports.customer_report import CUSTOMER_REPORTS, customer_report
from workbench.reports.practice_report import practice_report
from workbench.shelf import Shelf
from workbench.table_files import TABLE_FORMATS, table_file, xlsx_file
from workbench.web.page.fields import read_fields
from workbench.web.visit import Visit

Maker = Callable[[Visit, Request], bytes]
T = TypeVar("T", bound=str)


def download_routes() -> list[Route]:
    makers: dict[str, Maker] = {
        "/download/report/{name}.html": _report,
        "/download/table/{name}.{format}": _table,
        "/download/query.{format}": _query,
        "/download/chart/{revision}.png": _chart,
        "/download/photo/{customer}/{message}.jpg": _photo,
        "/download/export/{customer}.zip": _export,
        "/download/backup.age": _backup,
        "/download/tombstones.json": _tombstones,
    }
    return [Route(path, _endpoint(make)) for path, make in makers.items()]


def _endpoint(make: Maker) -> Callable[[Request], Response]:
    def respond(request: Request) -> Response:
        visit: Visit = request.state.visit
        try:
            content = make(visit, request)
        except Refusal as refusal:
            status = {"not_found": 404, "operators_only": 403}.get(refusal.code, 400)
            return PlainTextResponse(visit.say.refusal_on_screen(refusal), status)
        name = _file_name(visit, request)
        headers = {
            "content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
            "cache-control": "no-store",
        }
        return Response(content, headers=headers, media_type=guess_type(name)[0])

    return respond


def _report(visit: Visit, request: Request) -> bytes:
    if request.path_params["name"] == "week":
        reading = read_views(visit.home, visit.customers())
        visit.log("download")
        return practice_report(reading.views, reading.left_out, visit.say).encode()
    kind = _one_of(CUSTOMER_REPORTS, request.path_params["name"])
    progress = Progress(_of_one(visit, request.query_params.get("customer", "")))
    return customer_report(kind, progress).encode()


def _table(visit: Visit, request: Request) -> bytes:
    table_format = _one_of(TABLE_FORMATS, request.path_params["format"])
    filters = dict(request.query_params)
    customer = filters.pop("customer", None)
    views = _of_everyone(visit) if customer is None else _of_one(visit, customer)
    if (request.path_params["name"], table_format) == ("all", "xlsx"):
        return xlsx_file(views.all())
    name = _one_of(VIEW_NAMES, request.path_params["name"])
    table = views.named(name)
    if name == "cohort":
        table = read_fields(filters, Selection).of(table)
    return table_file(table, table_format, name)


def _query(visit: Visit, request: Request) -> bytes:
    table_format = _one_of(TABLE_FORMATS, request.path_params["format"])
    result = run_query(request.query_params.get("sql", ""), _of_everyone(visit).all())
    return table_file(result, table_format, "query")


def _chart(visit: Visit, request: Request) -> bytes:
    """Like its text, a report's chart leaves only once it has been recorded as handed over."""
    identity = request.path_params["revision"]
    ledgers = visit.customer(identity)
    case = read_case(visit.home, ledgers)
    require_consent(case.customer)
    tracked = case.revision(identity)
    if not (tracked.content.chart and tracked.delivery and tracked.delivery.channel):
        raise Refusal("not_found")
    visit.log("download", ledgers)
    return week_chart_png(tracked.content.chart)


def _photo(visit: Visit, request: Request) -> bytes:
    ledgers = visit.customer(request.path_params["customer"])
    photo = photo_of(Shelf(visit.home, ledgers), request.path_params["message"])
    if photo is None:
        raise Refusal("not_found")
    visit.log("view_photo", ledgers)
    return photo


def _export(visit: Visit, request: Request) -> bytes:
    visit.operator()
    ledgers = visit.customer(request.path_params["customer"])
    visit.log("export", ledgers)
    return export(visit.home, ledgers)


def _backup(visit: Visit, _: Request) -> bytes:
    visit.operator()
    if (sealed := visit.site.backups.get(visit.token)) is None:
        raise Refusal("not_found")
    note_backup(visit.home, sealed.manifest, is_sound=not sealed.unsound_keys)
    visit.log("download")
    return sealed.data


def _tombstones(visit: Visit, _: Request) -> bytes:
    visit.operator()
    return tombstones.encoded(tombstones.tombstones_of(visit.home))


def _of_one(visit: Visit, identity: str) -> Views:
    ledgers = visit.customer(identity)
    views = read_one(visit.home, ledgers)
    visit.log("download", ledgers)
    return views


def _of_everyone(visit: Visit) -> Views:
    views = read_views(visit.home, visit.customers()).views
    visit.log("download")
    return views


def _one_of(names: tuple[T, ...], wanted: str) -> T:
    for name in names:
        if name == wanted:
            return name
    raise Refusal("not_found")


def _file_name(visit: Visit, request: Request) -> str:
    stem, _, suffix = request.url.path.rpartition("/")[2].rpartition(".")
    identity = request.query_params.get("customer") if "name" in request.path_params else None
    whose = visit.customer(identity).key if identity and stem != "week" else "coachbench"
    return f"{whose}-{stem}-{visit.home.today()}.{suffix}"
