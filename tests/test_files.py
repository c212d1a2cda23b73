"""Tables: delimiters, quotes, headers, columns and workbooks."""

import csv
import datetime
import gzip
import io
import itertools
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Refusal
from core.files.inputs import read_inputs
from core.files.rows import Table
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


@pytest.mark.parametrize("top", ["Contents\t1\nTea\t2\n", "\tContents\n\tTea\n"])
def test_a_book_with_tabs_is_not_a_table(tmp_path, top):
    book = top + "Tea is hot."
    assert texts(read(tmp_path, book, "extract", "a.txt")) == [book]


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


def read(folder, content, task="summarize", name="a.csv", column=None):
    (folder / name).write_text(content, "utf-8")
    return read_inputs(task, folder / name, column)


def texts(table):
    return table.columns()["text"]


@pytest.mark.parametrize(
    "cells",
    [
        ['"Hot" is the word.', "Plain."],
        ['"It opens here.', "Plain.", 'A pan of 9"'],
        ['"It opens, and never closes.', "Plain."],
        ['"All of it is a quotation."', "Plain."],
    ],
)
def test_quotes_in_a_plain_tsv_are_text(tmp_path, cells):
    content = "id\ttext\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells))
    assert texts(read(tmp_path, content, name="a.tsv")) == cells


@given(
    cells=st.lists(st.text('ab ,;"\n', max_size=8).map("x{}y".format), min_size=1, max_size=5),
    mark=st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path_factory, cells, mark):
    csv.writer(written := io.StringIO(), delimiter=mark).writerows(
        [("id", "text"), *enumerate(cells)]
    )
    assert texts(read(tmp_path_factory.getbasetemp(), written.getvalue())) == cells


def test_loose_quotes_in_a_csv_are_kept(tmp_path):
    table = read(tmp_path, 'id,text,shop\n1,"Hot" is the word,"Kim, Lee"\n2,A pan of 9",Park\n')
    assert [row.cells[1:] for row in table] == [
        ['"Hot" is the word', "Kim, Lee"],
        ['A pan of 9"', "Park"],
    ]


def test_lines_that_may_have_been_rows_are_named(tmp_path):
    table = read(tmp_path, 'id,text\n1,"Two\nlines"\n2,"Open\n3,Plain\n4,A pan of 9"\n')
    assert table.shape[0] == 2
    assert [str(note)[:27] for note in table.notes] == ["Lines 4 to 6 became one row"]


@pytest.mark.parametrize(
    ("task", "header"),
    [
        ("summarize", "reviewId,content,replyContent"),
        ("summarize", "Review Date,Review Text,Review Title"),
        ("summarize", "Review ID,Customer Review,Review Title"),
        ("summarize", "reviews,comments,shop"),
        ("summarize", "번호,리뷰내용,작성자"),
        ("summarize", ",text,"),
        ("next", "line,Lyric,artist"),
        ("translate", "번호,한국어 문장,영어 문장"),
    ],
)
def test_the_column_is_found(tmp_path, task, header):
    assert texts(read(tmp_path, f"{header}\n7,the tea is very hot,Hot\n", task)) == [
        "the tea is very hot"
    ]


@pytest.mark.parametrize(
    "top", ["Reviews\n", "Reviews,,\n,,\n", "Tea, milk and more\nMade on:,3 May\n\n", "sep=,\n"]
)
def test_a_title_is_not_the_header_nor_is_a_cell_that_reads_review(tmp_path, top):
    table = read(tmp_path, f"{top}id,kind,Buyer Comment\n1,review,Hot tea.\n2,review,Cold milk.\n")
    assert texts(table) == ["Hot tea.", "Cold milk."]


@pytest.mark.parametrize(
    "content",
    [
        "1,Hot tea.,note\n2,Cold milk.,review\n3,Dry bread.,note\n",
        "1,Hot tea.,review\n2,Cold milk.,note\n3,Dry bread.,note\n",
        "Ann;Hot tea.;review\nBo;Cold milk.;review\nCy;Dry bread.;review\n",
        "Ann,Hot tea.,\nBo,Cold milk.,review\nCy,Dry bread.,\n",
    ],
)
def test_a_table_with_no_header_needs_the_number_of_its_column(tmp_path, content):
    with pytest.raises(Refusal, match="--column"):
        read(tmp_path, content)
    assert texts(read(tmp_path, content, column="2")) == ["Hot tea.", "Cold milk.", "Dry bread."]


@pytest.mark.parametrize(
    "content",
    [
        'who, what\nAnn, Hot tea.\nBo, "Cold, thin milk."\n',
        "Review Date,what\n2024-05-01,Hot tea.\n",
    ],
)
def test_a_column_that_is_not_known_is_not_guessed(tmp_path, content):
    with pytest.raises(Refusal, match="--column"):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "lines",
    [
        ["Hot tea."],
        ["Hot tea, and cheap.", "Cold milk, 1,000 ml.", "Dry, hard bread."],
        ["Hot tea.", "review", "Cold milk."],
        ["My review of this tea is short", "Cold milk"],
        ["Great product, good review", "Cold milk", "Dry bread"],
        ["Hot tea", "Nice review", "Cold milk"],
        ["good", "bad", "review", "nice"],
        ["네, 좋아요", "고마워요", "아니요, 싫어요"],
    ],
)
def test_one_column_with_no_header_is_simply_read(tmp_path, lines):
    assert texts(read(tmp_path, "\n".join(lines))) == lines


@pytest.mark.parametrize("top", ["", "My reviews\n", "Made in May.\n\n"])
def test_one_column_keeps_its_commas_below_any_title(tmp_path, top):
    lines = ["Hot,sweet tea.", "Cold,thin milk."]
    assert texts(read(tmp_path, top + "text\n" + "\n".join(lines))) == lines


def test_a_tsv_of_one_column_keeps_its_quotes(tmp_path):
    lines = ['"Hot" is the word.', '"It opens here.', "Plain."]
    assert texts(read(tmp_path, "\n".join(["text", *lines]), name="a.tsv")) == lines


def test_a_cell_is_not_the_header_even_if_its_text_is_asked_for(tmp_path):
    with pytest.raises(Refusal, match="no column named 'review'"):
        read(tmp_path, "id,kind,what\n1,review,Hot tea.\n2,note,Cold milk.\n", column="review")


def test_a_large_table_is_known_without_reading_it_all():
    endless = Table.of_texts("", lambda: itertools.cycle(["tea", ""]))
    assert endless.is_larger_than(10, 10**9) and endless.is_larger_than(10**9, 10)
    assert not Table.of_texts("", lambda: ["tea", "", "milk"]).is_larger_than(2, 3)


def workbook(folder, hidden=(), formats=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cell, pattern in dict(formats).items():
            sheet[cell].number_format = pattern
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


def edited(path, part, old, new):
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    assert old in parts[part]
    with zipfile.ZipFile(path, "w") as book:
        for name, content in parts.items():
            book.writestr(name, content.replace(old, new) if name == part else content)
    return path


def test_every_visible_sheet_with_the_column_is_read_and_the_others_are_named(tmp_path):
    path = workbook(
        tmp_path,
        hidden=["Old"],
        May=[["id", "text"], [1, "Hot tea."]],
        Old=[["text"], ["A draft."]],
        About=[["Made by Ann."]],
        June=[["text", "shop", "id"], ["Cold milk.", "Kim", 2]],
    )
    table = read_inputs("summarize", path)
    assert table.header == ["id", "text", "shop"]
    assert [(row.sheet, *row.cells) for row in table] == [
        ("May", "1", "Hot tea.", ""),
        ("June", "2", "Cold milk.", "Kim"),
    ]
    assert "'Old'" in str(table.notes[0]) and "'About'" in str(table.notes[1])


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (42, "00000", "00042"),
        (0.075, "0.0%", "7.5%"),
        (2.675, "0.00", "2.68"),
        (-1200, '"₩"#,##0', "-₩1,200"),
        (1012345678, r"000\-0000\-0000", "010-1234-5678"),
        (8801234567890, "General", "8801234567890"),
        (0.1 + 0.2, "General", "0.3"),
        (False, "General", "FALSE"),
        (datetime.date(2025, 3, 1), "mm-dd-yy", "2025-03-01"),  # Excel's own short date
        (datetime.date(2025, 3, 1), 'yyyy"년" m"월" d"일" (aaa)', "2025년 3월 1일 (토)"),
        (datetime.time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (datetime.time(14, 5), "[$-412]AM/PM h:mm", "오후 2:05"),
        (datetime.timedelta(hours=30), "[h]:mm", "30:00"),
        ("one_x000D_\ntwo _xD83C__xDF75_", "General", "one\ntwo 🍵"),
    ],
)
def test_a_cell_reads_as_excel_shows_it(tmp_path, value, pattern, shown):
    path = workbook(tmp_path, formats={"B2": pattern}, One=[["text", "value"], ["Tea.", value]])
    assert [row.cells for row in read_inputs("summarize", path)] == [["Tea.", shown]]


def test_a_formula_gives_its_saved_value_or_says_that_it_has_none(tmp_path):
    path = workbook(tmp_path, One=[["text"], ["Tea."], ["=A2"], ["=UPPER(A2)"]])
    sheet = "xl/worksheets/sheet1.xml"
    edited(path, sheet, b'"A3"><f>A2</f><v></v>', b'"A3" t="str"><f>A2</f><v>Tea.</v>')
    _, saved, unsaved = read_inputs("summarize", path)
    assert (saved.cells, saved.fault) == (["Tea."], None)
    assert unsaved.cells == ["=UPPER(A2)"] and "no saved value" in str(unsaved.fault)


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("xl/styles.xml", b"<fill><patternFill/></fill>", b"<fill/>"),
        ("xl/worksheets/sheet1.xml", b"</sheetData>", b""),
    ],
)
def test_a_damaged_workbook_is_called_so(tmp_path, part, old, new):
    path = edited(workbook(tmp_path, One=[["text"], ["Tea."]]), part, old, new)
    with pytest.raises(Refusal, match="damaged"):
        read_inputs("summarize", path)


@pytest.mark.parametrize("name", ["document", "리뷰"])
def test_the_translator_knows_a_table_of_reviews(tmp_path, name):
    (path := tmp_path / "ratings.txt").write_text(f"id\t{name}\n1\t좋아요\n", "utf-8")
    assert read_inputs("translate", path).columns() == {"text": ["좋아요"]}


@pytest.mark.parametrize("name", ["a.txt", "a"])
def test_tabs_without_a_header_are_never_read_as_whole_lines(tmp_path, name):
    content = "Go.\t가.\nI am a student.\t저는 학생입니다.\n"
    with pytest.raises(Refusal, match="give its number"):
        read(tmp_path, content, "translate", name)
    assert texts(read(tmp_path, content, "translate", name, "2")) == ["가.", "저는 학생입니다."]
    document = read(tmp_path, content, "extract", name)
    assert texts(document) == [content] and "read as one text" in str(document.notes[0])


def test_indents_and_markup_make_no_columns(tmp_path):
    assert texts(read(tmp_path, "\tHot.\t\n\tCold.\t\n", name="a.txt")) == ["\tHot.\t", "\tCold.\t"]
    assert texts(read(tmp_path, "1.\tHot.\n2.\tCold.\n", name="a.md")) == ["Hot.", "Cold."]


RECORDS = [{"id": 1, "reviewText": '똠양꿍, "hot"\n'}, {"reviewText": "None", "helpful": [0, 1]}]


@pytest.mark.parametrize(
    "content", [json.dumps(RECORDS, indent=2), "\n\n".join(map(json.dumps, RECORDS))]
)
def test_json_records_are_rows(tmp_path, content):
    table = read(tmp_path, content, name="a.json")
    assert texts(table) == [record["reviewText"] for record in RECORDS]
    assert table.header == ["id", "reviewText", "helpful"]
    assert [row.cells for row in table][1] == ["", "None", "[0, 1]"]


def test_a_json_list_of_texts_is_one_column(tmp_path):
    assert texts(read(tmp_path, '["Hot.", "Review"]', name="a.json")) == ["Hot.", "Review"]


@pytest.mark.parametrize(
    "content", ['{\n"rows": []\n}', "[1, 2]", '[{"text": "a"},', "[" * 100_000, "Tea is hot."]
)
def test_other_json_gets_its_cause_named(tmp_path, content):
    with pytest.raises(Refusal, match="must be JSON with a list"):
        read(tmp_path, content, name="a.json")
