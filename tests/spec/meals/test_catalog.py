"""The catalog's spreadsheet, its versions, and foods from the government's tables."""

import csv
import io
from decimal import Decimal

import pytest
from msgspec import structs

from pipelines.history.practice import read_practice
from pipelines.importers.files.grids import read_grids
from pipelines.importers.food_tables import food_header, search, table_foods
from pipelines.records.findings import Refusal
from pipelines.records.foods import catalog_of
from pipelines.records.units import LANGUAGES
from tests.support.builders import OPERATOR
from tests.support.desk import Desk
from tests.support.food_tables import rda_table, standard_table
from tests.support.meal_plans import foods
from workbench.catalog.adding import with_foods
from workbench.catalog.columns import COLUMNS, cells_of
from workbench.catalog.doubts import doubts_about
from workbench.catalog.sheet import MOST_FOODS, read_catalog, rows_of, sheet_file, starter_catalog
from workbench.catalog.versions import Differences, approve_catalog
from workbench.wording.phrases import Phrases

EN = Phrases("en")


@pytest.fixture
def sheet(tmp_path):
    """A file whose rows are tofu's, each with some cells changed."""

    def write(*changes, encoding="utf-8"):
        text = io.StringIO()
        writer = csv.DictWriter(text, COLUMNS)
        writer.writeheader()
        writer.writerows(cells_of(EN, foods()["tofu"]) | each for each in changes)
        (path := tmp_path / "foods.csv").write_bytes(text.getvalue().encode(encoding))
        return path

    return write


def refusal_of(path):
    with pytest.raises(Refusal) as raised:
        read_catalog(path)
    assert Phrases("ko").refusal(raised.value)
    return EN.refusal(raised.value)


def test_the_starter_catalog_is_large_sourced_and_raises_no_query():
    assert len(foods()) >= 150
    assert {food.source.split()[0] for food in foods().values()} == {"RDA", "MFDS", "USDA"}
    assert all(food.allergens is not None for food in foods().values())
    assert [doubt for food in foods().values() for doubt in doubts_about(food)] == []


class TestTheSpreadsheet:
    @pytest.mark.parametrize("language", LANGUAGES)
    @pytest.mark.parametrize("file_format", ["xlsx", "csv"])
    def test_comes_back_as_it_went_with_formulas_as_text(self, tmp_path, language, file_format):
        odd = structs.replace(foods()["tofu"], id="007", name_ko="=1+1", allergens=None)
        catalog, say = catalog_of([*foods().values(), odd]), Phrases(language)
        (path := tmp_path / "foods").write_bytes(
            sheet_file(say, rows_of(say, catalog), file_format)
        )
        assert read_catalog(path) == catalog

    @pytest.mark.parametrize("cell", ["9,5", "９.５", "9.5 g", "9.5E+00"])
    def test_takes_a_number_as_it_is_typed(self, sheet, cell):
        assert read_catalog(sheet({"protein_g": cell})).foods[0].protein_mg == 9_500

    @pytest.mark.parametrize(
        ("cells", "said"),
        [
            ({"fat_g": ""}, "Row 2 leaves blank: fat g/100 g."),
            ({"fat_g": "9 mg"}, "takes a number from 0 to 100"),
            ({"fat_g": "-"}, "takes a number from 0 to 100"),
            ({"energy_kcal": "nan"}, "takes a number from 0 to 950"),
            ({"carbs_g": "95"}, "add up to more than 100 g"),
            ({"step": "0"}, "halves, thirds or quarters"),
            ({"step": "0.4"}, "halves, thirds or quarters"),
            ({"least": "2"}, "least must not exceed most"),
            (
                {"role": "main"},
                '"main" is not a value of "role". Choose from: staple, meat or fish',
            ),
            ({"allergens": "soy, kiwi"}, '"kiwi" is not a value of "allergens"'),
            ({"name_ko": "가" * 31}, "at most 30 characters"),
        ],
    )
    def test_a_wrong_cell_is_named(self, sheet, cells, said):
        assert said in refusal_of(sheet(cells))

    def test_everything_wrong_is_listed_at_once(self, sheet):
        said = refusal_of(sheet({}, {"id": "b", "protein_g": "", "times": "brunch"}, {}))
        assert [line[:7] for line in said.splitlines()[1:]] == ["- Row 3", "- Row 3", "- Row 4"]

    def test_blank_allergens_are_unknown_and_other_names_are_understood(self, sheet):
        rows = [{"id": str(n), "allergens": e} for n, e in enumerate(["", "없음", "계란, 갑각류"])]
        read = [food.allergens for food in read_catalog(sheet(*rows, encoding="cp949")).foods]
        assert read == [None, (), ("egg", "crab", "shrimp")]

    def test_what_is_no_catalog_is_refused(self, sheet, tmp_path):
        assert "no foods under the header" in refusal_of(sheet())
        assert "This is not a catalog" in refusal_of(standard_table(tmp_path))
        assert "more than 2,000 foods" in refusal_of(sheet(*[{}] * (MOST_FOODS + 1)))
        path = sheet({})
        path.write_bytes(path.read_bytes().replace(b"allergens", b"notes"))
        assert "missing or repeated: allergens" in refusal_of(path)


class TestVersions:
    @pytest.fixture
    def desk(self, tmp_path):
        desk = Desk(tmp_path / "home", ready=False)
        approve_catalog(desk.home, starter_catalog(), OPERATOR)
        return desk

    def changed(self, **tofu):
        return catalog_of((foods() | {"tofu": structs.replace(foods()["tofu"], **tofu)}).values())

    def test_a_version_stores_its_differences_and_reads_back_whole(self, desk):
        edited = [e for e in self.changed(cost="high").foods if e.id != "pear"]
        edited = catalog_of([*edited, structs.replace(foods()["apple"], id="x", name_en="Plum")])
        assert approve_catalog(desk.home, edited, OPERATOR).lines(EN) == [
            "Changed: Tofu (cost low → high)",
            "Removed: Korean pear",
            "Added: Plum",
        ]
        practice = read_practice(desk.home)
        assert (practice.catalog_at(1), practice.catalog) == (starter_catalog(), edited)
        assert len(practice.catalogs[1].event.foods) == 2

    def test_a_repeat_writes_nothing(self, desk):
        before = desk.ledger_bytes()
        assert not approve_catalog(desk.home, starter_catalog(), OPERATOR)
        assert desk.ledger_bytes() == before

    def test_an_approval_of_what_another_has_since_changed_is_refused(self, desk):
        with desk.refuses("changed_meanwhile"):
            approve_catalog(desk.home, self.changed(cost="high"), OPERATOR, replaces="")

    @pytest.mark.parametrize(
        ("tofu", "code"),
        [
            ({"energy_kcal": 307}, "food_energy_far"),
            ({"name_ko": "새우 두부"}, "food_allergen_unlisted"),
            ({"name_ko": "모두", "allergens": ()}, "food_allergen_removed"),
            ({"allergens": ("soy", "fish")}, "food_diet_contradicted"),
        ],
    )
    def test_a_doubtful_food_is_queried_once(self, desk, tofu, code):
        with desk.refuses("catalog_doubted") as raised:
            approve_catalog(desk.home, self.changed(**tofu), OPERATOR)
        assert [each.code for each in raised.value.details] == [code]
        assert approve_catalog(desk.home, self.changed(**tofu), OPERATOR, confirmed=True)
        later = catalog_of(e for e in self.changed(**tofu).foods if e.id != "pear")
        assert Differences.between(read_practice(desk.home).catalog, later).doubts == []


class TestGovernmentTables:
    def figures(self, path):
        listed = table_foods(read_grids(path, food_header))
        return {e.name: (e.energy_kcal, e.protein_g, e.carbs_g, e.fat_g) for e in listed}

    @pytest.mark.parametrize("encoding", ["cp949", "utf-8-sig"])
    def test_a_blank_or_a_figure_by_volume_is_never_a_number(self, tmp_path, encoding):
        assert self.figures(standard_table(tmp_path, encoding)) == {
            "가상볶음_닭고기": (150, 18, 6, Decimal("5.5")),
            "가상볶음_버섯": (60, 3, 7, 2),
            "가상버거": (250, 12, None, None),
            "가상죽": (None, None, None, None),
        }

    def test_the_three_header_rows_traces_and_estimates_of_the_rda_table(self, tmp_path):
        assert self.figures(rda_table(tmp_path)) == {
            "가상생선, 생것": (100, 21, 0, Decimal("1.5")),
            "가상나물, 데친것": (30, None, None, Decimal("0.3")),
        }

    def test_foods_are_found_by_code_name_or_words_and_added_once(self, tmp_path):
        listed = table_foods(read_grids(standard_table(tmp_path), food_header))
        counts = [len(search(listed, e)) for e in ("볶음 가상", "가상볶음, 버섯", "D1-2", " ")]
        assert counts == [2, 1, 2, 0]
        rows = with_foods([], [*listed, listed[0]], "표")
        assert [cells["id"] for cells in rows] == ["D1-1", "D1-2", "D1-2-2", "D1-4"]
        assert "fat_g" not in rows[2]
