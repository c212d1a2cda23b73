import gzip

import openpyxl
import pytest

from core.errors import Refusal
from core.files.documents import read_document
from core.files.inputs import read_inputs
from core.files.tables import read_columns

TEXTS = ["똠양꿍, 맛있어요", "None", "two\nlines"]
CLEAN = 'Id,Text\n1,"똠양꿍, 맛있어요"\n2,None\n3,"two\nlines"\n'


def texts_in(path):
    return read_columns(path, {"text": ["Text"]})["text"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", CLEAN.encode()),
        ("cp949.csv", CLEAN.encode("cp949")),
        ("bom.csv", CLEAN.encode("utf-8-sig")),
        ("utf16.csv", CLEAN.encode("utf-16")),
        ("crlf.csv", CLEAN.replace("\n", "\r\n").encode()),
        ("semicolons.csv", 'Id;text\n1;똠양꿍, 맛있어요\n2;None\n3;"two\nlines"'.encode()),
        ("tabs.tsv", 'Id\tTEXT\n1\t똠양꿍, 맛있어요\n2\tNone\n3\t"two\nlines"'.encode()),
        ("one-column.csv", 'Text\n똠양꿍, 맛있어요\nNone\n"two\nlines"'.encode()),
        ("titled.csv", ("My reviews,\n,\n" + CLEAN + ",\n\n").encode()),
        ("packed.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert texts_in(tmp_path / name) == TEXTS


@pytest.mark.parametrize("encoding", ["cp949", "utf-8", "utf-16"])
def test_korean_that_first_comes_deep_in_a_large_file_is_read_right(tmp_path, encoding):
    rows = "Id,Text\r\n" + f"1,{'tea ' * 250}\r\n" * 2500 + "2,똠양꿍\r\n"
    (tmp_path / "a.csv").write_bytes(rows.encode(encoding))
    texts = texts_in(tmp_path / "a.csv")
    assert (len(texts), texts[-1]) == (2501, "똠양꿍")


def test_excels_unicode_text_is_a_table_and_other_text_is_lines(tmp_path):
    (tmp_path / "a.txt").write_text("번호\t문장\n1\t안녕\n", "utf-16")
    (tmp_path / "b.txt").write_text("문장\n안녕\t친구\n", "utf-16")
    tables = [read_inputs("translate", tmp_path / n, None, None) for n in ("a.txt", "b.txt")]
    cells = [[row.values["text"] for row in table] for table in tables]
    assert cells == [["안녕"], ["문장", "안녕\t친구"]]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["My reviews"], ["Id", "Text"], *enumerate(TEXTS)]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert texts_in(tmp_path / "book.xlsx") == TEXTS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"Id,Body\n1,tea", "no column named 'Text'. Its first row is: Id, Body"),
        ("a.csv", b"Id,Text\n1,tea, hot", "Row 2 of a.csv: This row has more cells"),
        ("a.csv", b'Id,Text\n1,"tea\n2,milk\n', "double quote"),
        ("a.csv", b"", "a.csv is empty"),
        ("a.csv", b"\x89PNG\0\0\0\rIHDR\0\x01\x02", "not plain text"),
        ("a.csv.gz", b"Id,Text", "cannot be read"),
        ("a.xls", b"Id,Text", "Save it as .xlsx"),
        ("a.xlsx", b"Id,Text", "not an Excel workbook"),
    ],
)
def test_a_bad_table_gets_its_cause_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=message):
        texts_in(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Tea\n\nTea is hot & sweet."),
        ("a.md", "# Tea\nTea is **hot** & [sweet](page.html).\n\n```\ncode()\n```"),
        (
            "a.HTML",
            "<h1>Tea</h1><script>f()</script><!-- y --><p>Tea is\n<b>h</b>ot &amp; sweet.",
        ),
    ],
)
def test_a_document_gives_what_a_reader_sees(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert list(filter(None, read_document(tmp_path / name).split("\n"))) == [
        "Tea",
        "Tea is hot & sweet.",
    ]
