"""Exports against other readers of their formats, and imports of what other writers save."""

import csv
import datetime
import json
import shutil
import subprocess

import openpyxl
import pytest
import yaml
from conftest import REPOSITORY
from openpyxl.cell.rich_text import CellRichText, InlineFont, TextBlock
from openpyxl.styles import Font
from reqif.parser import ReqIFParser, ReqIFZParser

RISKY = ["=1+1", "+5 V", "-3 dB", "@all", '=HYPERLINK("http://example.com")', "1.10", "007", "<b>&amp;</b>"]


@pytest.fixture
def run(tracelock, tmp_path):
    def run(line, status=0):
        done = subprocess.run([tracelock, *line.split()], cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def pump(tmp_path):
    shutil.copytree(REPOSITORY / "examples/infusion-pump", tmp_path, dirs_exist_ok=True)


@pytest.fixture
def risky(tmp_path):
    entities = [{"id": f"REQ-{number}", "title": title} for number, title in enumerate(RISKY, 1)]
    (tmp_path / "requirements").mkdir()
    model = {"config": {"rules": {"requirement-orphan": "off"}}, "requirements": entities}
    (tmp_path / "requirements/model.yaml").write_text(yaml.safe_dump(model))


def convert(path, target):
    """What LibreOffice saves `path` as."""
    profile = f"-env:UserInstallation={(path.parent / 'office').as_uri()}"
    command = ["localc", profile, "--headless", "--convert-to", target, "--outdir", path.parent / "saved", path]
    subprocess.run(command, capture_output=True, check=True, timeout=120)
    return path.parent / "saved" / path.with_suffix("." + target.split(":")[0]).name


def column(sheet, heading):
    (cells,) = [cells for cells in sheet.columns if cells[0].value == heading]
    return cells[1:]


def changed_lines(done):
    return [line for line in done.stdout.splitlines() if line.startswith(("+ ", "- "))]


def validate(path):
    done = subprocess.run(["reqif", "validate", "--use-reqif-schema", path], capture_output=True, text=True, check=True)
    assert "0 errors, 0 schema issues found, 0 semantic issues found" in done.stdout


def test_reqif_parses_and_validates_an_export(run, pump, tmp_path):
    run("export --out pump.reqif")
    run("export --out pump.reqifz")
    validate(tmp_path / "pump.reqif")
    (packed,) = ReqIFZParser.parse(str(tmp_path / "pump.reqifz")).reqif_bundles.values()
    entities = run("entities").stdout.splitlines()
    for bundle in ReqIFParser.parse(str(tmp_path / "pump.reqif")), packed:
        content = bundle.core_content.req_if_content
        assert len(content.spec_objects) == len(entities)
        definitions = [
            each for kind in content.spec_types for each in getattr(kind, "attribute_definitions", None) or []
        ]
        verdict = {each.identifier for each in definitions if each.long_name == "tracelock.Verdict"}
        values = {it.value for each in content.spec_objects for it in each.attributes if it.definition_ref in verdict}
        assert {"VERIFIED", "VALIDATED", "MITIGATED"} <= values


def test_markup_stays_text_in_reqif(run, risky, tmp_path):
    run("export --out risky.reqif")
    validate(tmp_path / "risky.reqif")
    run("import risky.reqif --out back")
    assert [it["title"] for it in yaml.safe_load((tmp_path / "back/risky.yaml").read_text())["requirements"]] == RISKY


def test_a_workbook_is_laid_out_and_one_changed_cell_is_one_changed_field(run, pump, tmp_path):
    run("export --out pump.xlsx")
    book = openpyxl.load_workbook(tmp_path / "pump.xlsx")
    assert book.sheetnames[:4] == ["Requirements", "Matrix", "Risks", "Gaps"]
    for sheet in book:
        assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", sheet.dimensions)
        assert all(8 <= it.width <= 61 for it in sheet.column_dimensions.values())
    assert {cell.value for cell in column(book["Requirements"], "Verdict")} == {"VERIFIED"}
    cell = column(book["Requirements"], "Title")[2]
    old, cell.value = cell.value, "Refuse it"
    book.save(tmp_path / "pump.xlsx")
    done = run("import pump.xlsx --out requirements --dry-run")
    assert changed_lines(done) == [f"-    title: {old}", "+    title: Refuse it"]


@pytest.mark.parametrize("name", ["risky.xlsx", "risky.csv"])
def test_libreoffice_runs_no_formula_and_saves_the_same_model(run, risky, tmp_path, name):
    run(f"export --out {name}")
    saved = convert(tmp_path / name, "xlsx")
    cells = column(openpyxl.load_workbook(saved).worksheets[0], "Title")
    assert "f" not in {cell.data_type for cell in cells}
    if name.endswith(".xlsx"):
        assert [cell.value for cell in cells] == RISKY
        assert "0 changed, 8 unchanged" in run(f"import saved/{name} --out requirements").stderr


def test_a_workbook_as_people_keep_it_gives_the_model_of_a_clean_sheet(run, tmp_path):
    clean = [["ID", "Title", "Parent", "Date"], ["1.1", "Open", "", "2026-01-10"], ["1.10", "Shut", "1.1", ""]]
    with (tmp_path / "spec.csv").open("w", newline="") as file:
        csv.writer(file).writerows(clean)
    book = openpyxl.Workbook()
    sheet = book.active
    header = [None, " id ", "TITLE", "parent", "Date"]
    day = datetime.date(2026, 1, 10)
    for row in ["Vent"], ["ID", "SPEC-7"], [], header, [None, 1.1, "Open ", None, day], [], [None, 1.1, "Shut", 1.1]:
        sheet.append(row)
    sheet.merge_cells("A1:E1")
    sheet["B7"].number_format = "0.00"
    book.create_sheet("Notes").append(["Ask about the colour"])
    book.save(tmp_path / "spec.xlsx")
    run("import spec.csv --out clean")
    run("import spec.xlsx --out kept")
    assert (tmp_path / "kept/spec.yaml").read_text() == (tmp_path / "clean/spec.yaml").read_text()


def test_what_only_the_formatting_says_arrives(run, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in ["ID", "Title", "ASIL"], ["REQ-1", None, "D"], ["REQ-2"], ["REQ-3", "Old"], ["REQ-4", "Gone"]:
        sheet.append(row)
    sheet["B2"] = CellRichText("Under 10", TextBlock(InlineFont(vertAlign="superscript"), "6"), " an hour")
    sheet["B3"] = CellRichText("Within ", TextBlock(InlineFont(strike=True), "5"), "2 s")
    sheet["B4"].font = sheet["A5"].font = Font(strike=True)
    sheet.merge_cells("C2:C3")
    book.save(tmp_path / "spec.xlsx")
    convert(tmp_path / "spec.xlsx", "xlsx")
    for number, name in enumerate(["spec.xlsx", "saved/spec.xlsx"]):
        assert "REQ-4~~ is struck out" in run(f"import {name} --out model{number}").stderr
        assert yaml.safe_load((tmp_path / f"model{number}/spec.yaml").read_text())["requirements"] == [
            {"id": "REQ-1", "title": "Under 10^(6) an hour", "asil": "D"},
            {"id": "REQ-2", "title": "Within ~~5~~2 s", "asil": "D"},
            {"id": "REQ-3", "title": "~~Old~~"},
        ]


def test_a_filled_in_workbook_of_manual_tests_is_evidence(run, tmp_path):
    model = {
        "config": {"rules": {"requirement-orphan": "off"}},
        "requirements": [{"id": "REQ-1", "title": "Show the serial number"}],
        "test_cases": [{"id": "TC-1", "title": "Label", "verifies": ["REQ-1"], "level": "L5", "procedure": "Read it."}],
    }
    (tmp_path / "model.yaml").write_text(yaml.safe_dump(model))
    run("export -m model.yaml --manual --out results/label.xlsx")
    for heading, value, status, word in [
        ("Comment", "Legible", 1, "not-run"),
        ("Verdict", "Pass", 1, "without a tester or a date"),
        ("Tester", "tester 1", 1, "without a tester or a date"),
        ("Date", datetime.date(2026, 1, 10), 0, "gate passed"),
        ("Verdict", "fail", 1, "Legible"),
    ]:
        book = openpyxl.load_workbook(tmp_path / "results/label.xlsx")
        column(book.active, heading)[0].value = value
        book.save(tmp_path / "results/label.xlsx")
        assert word in run("gate -m model.yaml --evidence results", status).stdout
    book.create_sheet("Retest").append(["Test", "Verdict"])
    book.save(tmp_path / "results/label.xlsx")
    assert "row 1 of `Retest`" in run("gate -m model.yaml --evidence results", 1).stdout


def test_a_large_reqif_file_is_read_whole_and_in_order(run, tmp_path):
    objects = [f'<SPEC-OBJECT IDENTIFIER="REQ-{n}" LONG-NAME="Part {n} {"é" * 100}"/>\n' for n in range(1, 4001)]
    withdrawn = "<!-- " + '<SPEC-OBJECT IDENTIFIER="REQ-0"/>' * 9000 + " -->"
    for name, middle in ("plain", ""), ("commented", withdrawn):
        content = "".join([*objects[:2000], middle, *objects[2000:]])
        (tmp_path / f"{name}.reqif").write_text(f"<REQ-IF><SPEC-OBJECTS>{content}</SPEC-OBJECTS></REQ-IF>")
        run(f"import {name}.reqif --out {name}")
        listed = run(f"entities -m {name}").stdout.splitlines()
        assert [line.split("\t")[0:3:2] for line in listed] == [
            [f"REQ-{n}", f"{name}/{name}.yaml:{2 * n}"] for n in range(1, 4001)
        ]


def test_a_long_chain_of_refinements_comes_back(run, tmp_path):
    chain = [{"id": f"REQ-{n}", "title": "Step", "refines": [f"REQ-{n - 1}"]} for n in range(2, 3001)]
    chain.insert(0, {"id": "REQ-1", "title": "Start"})
    (tmp_path / "model.json").write_text(
        json.dumps({"config": {"rules": {"requirement-orphan": "off"}}, "requirements": chain})
    )
    run("export -m model.json --out chain.reqif")
    run("import chain.reqif --out back")
    assert yaml.safe_load((tmp_path / "back/chain.yaml").read_text())["requirements"] == chain
