"""Uploads are bounded, and never reach the server's disk."""

import gzip
import io
import zipfile
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

import engine
from engine.io import files
from engine.io.files import Upload
from engine.progress import listening

FRAME = pd.DataFrame({"user": range(200), "item": "x", "rating": 3})
CSV = FRAME.to_csv(index=False).encode()


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


UPLOADS = [
    Upload("a.csv", CSV),
    Upload("a.csv.gz", gzip.compress(CSV)),
    Upload("a.zip", zipped("a.csv", CSV)),
    Upload("b.zip", zipped("a.csv.gz", gzip.compress(CSV))),
    Upload("a.parquet", FRAME.to_parquet()),
    Upload("a.jsonl", FRAME.to_json(orient="records", lines=True).encode()),
]


@pytest.mark.parametrize("limit", [{"rows": 199}, {"unpacked_bytes": len(CSV) - 1}])
@pytest.mark.parametrize("upload", UPLOADS, ids=lambda upload: upload.name)
def test_past_a_limit_the_command_line_is_suggested_and_works(monkeypatch, write, upload, limit):
    assert engine.load(upload).observed.nnz == 200
    monkeypatch.setattr(files, "UPLOADED", replace(files.UPLOADED, **limit))
    with pytest.raises(engine.InputError, match=r"limit of .* tastemates FILE"):
        engine.load(upload)
    assert engine.load(write(upload.content, upload.name)).observed.nnz == 200


def test_the_size_of_an_upload(monkeypatch):
    monkeypatch.setattr(files, "UPLOAD_BYTES", len(CSV) - 1)
    with pytest.raises(engine.InputError, match="upload limit"):
        engine.load(UPLOADS[0])


@pytest.mark.parametrize("far", ["ZZ900000", "T1000000"])
def test_a_far_stray_cell_is_refused_before_the_sheet_is_loaded(tmp_path, far):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[far] = "user", "stray"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(engine.InputError, match="stray cells"):
        engine.load(tmp_path / "a.xlsx")


def test_names_in_an_upload_are_only_labels(write, tmp_path, monkeypatch):
    path = write("user,item,rating\nsecret,x,1\n")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for upload in Upload(str(path), CSV), Upload("a.zip", zipped("../ratings.csv", CSV)):
        assert len(engine.load(upload).users) == 200
    assert "secret" in path.read_text()
    assert [found.name for found in tmp_path.rglob("*.*")] == ["ratings.csv"]


@pytest.mark.parametrize("source", ["", "no such file", "a\0b", "x" * 5000, 7, []])
def test_what_is_no_source_is_refused(source):
    with pytest.raises(engine.InputError):
        engine.load(source)


def test_reading_reports_progress():
    steps = []
    with listening(lambda _, doing: steps.append(doing)):
        engine.load(UPLOADS[4])
    assert (steps[0], steps[-1]) == ("Reading a.parquet", "Putting it in order")
