import csv
import io
import itertools
import time
import tracemalloc
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

import kmeans_lib as km
from kmeans_lib.datasets import penguins_path
from kmeans_lib.tables.read.text import TextFile

NAN = np.nan
TOWNS = pd.DataFrame(
    {
        "ciudad": ["Málaga", "A Coruña", "Gijón, Asturias", "León", "L'Hospitalet"],
        "población (miles)": [579, 245, 268, 121, 265],
        "lluvia": [53.4, NAN, 101.25, -5.5, 62.125],
    }
)


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(saved_as))
        return km.read_table(path, **options)

    return read


def saved(table, sep=",", decimal=".", header=True, **options):
    return table.to_csv(
        sep=sep, decimal=decimal, header=header, index=False, na_rep="NA", lineterminator="\n",
        **options,
    )  # fmt: skip


@pytest.mark.parametrize(
    ("sep", "decimal", "header", "title"),
    list(itertools.product(",;\t |", ".,", [True, False], ["", "Rain in Spain 2024\n\n"])),
)
@pytest.mark.parametrize("columns", [slice(None), slice(1, None)], ids=["text", "numbers"])
def test_every_dialect_gives_the_clean_table(read, sep, decimal, header, title, columns):
    expected = TOWNS.iloc[:, columns]
    text = title + saved(expected, sep, decimal, header)
    if not header:
        expected = expected.set_axis([f"column {j + 1}" for j in range(expected.shape[1])], axis=1)
    pd.testing.assert_frame_equal(read(text), expected)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, newline):
    pd.testing.assert_frame_equal(read(saved(TOWNS).replace("\n", newline), encoding), TOWNS)


@pytest.mark.parametrize("rows", [2, 3000])
@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("身高,体重", "gbk"),
        ("姓名,年龄", "gbk"),
        ("Länge (µm),Größe", "cp1252"),
        ("température °C,coût €", "cp1252"),
        ("año,tamaño", "cp1252"),
        ("рост,масса", "cp1251"),
    ],
)
def test_one_line_of_names_settles_the_encoding(read, names, encoding, rows):
    assert ",".join(read(names + "\n" + "170,65\n" * rows, encoding).columns) == names


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n\n1,2.5\n  \n3,4\n,\n,\n",
        ",,,,\n,x,,y,\n,1,,2.5,\n,3,,4,\n",
        "Survey, spring\n\nx,y\n1,2.5\n3,4\n",
        "# x y\n1 2.5\n3 4\n",
        "My long title here\nx y\n1 2.5\n3 4\n",
        "Saved by,Ann,Lee\nRows\nx,y\n1,2.5\n3,4\n",
        "x,y,\n1,2.5\n3,4\n",
        "Survey\nx,y\n1,2.5\n3,4\n",
        "Survey,\nx,y\n1,2.5\n3,4\n",
        "sep=;\nx;y\n1;2,5\n3;4\n",
        '"x" , "y"\n 1 , 2.5\n 3 , 4',
        "    x     y\n    1   2.5\n    3     4\n",
        "x\ty\n1\t\t2.5\n3\t4\n",
    ],
)
def test_padding_changes_nothing(read, text):
    assert read(text).to_dict("list") == {"x": [1, 3], "y": [2.5, 4]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1\n2\n3\n", [[1], [2], [3]]),
        ("Body mass (g)\n1.5\n2\n3\n", [[1.5], [2], [3]]),
        ("1,2,3\n4,5,6\n7,8,9\n", [[1, 2, 3], [4, 5, 6], [7, 8, 9]]),
        ("1\t\t3\n4\t5\t6\n7\t8\t\n", [[1, NAN, 3], [4, 5, 6], [7, 8, NAN]]),
        ("1990,1985,2010\n5,6,7\n", [[1990, 1985, 2010], [5, 6, 7]]),
        ("1,,\n4,5,6\n7,8,9\n", [[1, NAN, NAN], [4, 5, 6], [7, 8, 9]]),
        ("a,b\n?,#DIV/0!\n1,2\n", [[NAN, NAN], [1, 2]]),
        ("a;b\n1.234;0,5\n2.000;1 234,5\n", [[1234, 0.5], [2000, 1234.5]]),
        ('a,b\n"1,234",0.5\n12,1e3\n', [[1234, 0.5], [12, 1000]]),
    ],
)
def test_numbers(read, text, expected):
    np.testing.assert_array_equal(read(text).to_numpy(float), expected)


@pytest.mark.parametrize(
    ("text", "option", "options", "first"),
    [
        ("a;b\n1,234;5\n2,500;6\n", "decimal=", {"decimal": ","}, [1.234, 5]),
        ("a;b\n1.234;5\n2.500;6\n", "decimal=", {"decimal": ","}, [1234, 5]),
        ("land,2019,2020\nA,1,2\nB,3,4\n", "header=True", {"header": True}, ["A", 1, 2]),
        ("0,1,2\n.5,.1,.2\n.3,.4,.5\n", "header=True", {"header": True}, [0.5, 0.1, 0.2]),
        ("a,b\nmm,kg\n1,2\n3,4\n", r"skip=\[2\]", {"skip": [2]}, [1, 2]),
        ("a,b,c\n,,kg\n1,2,3\n3,4,5\n", r"skip=\[2\]", {"skip": [2]}, [1, 2, 3]),
        ("a,b\n1,2\n3,4,5\n6,7\n", r"skip=\[3\]", {"skip": [3]}, [1, 2]),
        ("Ann,,\nBo,1,2\nCy,3,4\n", r"skip=\[1\]", {"skip": [1]}, ["Bo", 1, 2]),
        ("Trees,2nd plot\noak,A,1\noak,B,2\n", r"skip=\[1\]", {"skip": [1]}, ["oak", "A", 1]),
        ("name\nAnn Lee\nBo Yu\nCy Do\n", "sep=", {"sep": ";"}, ["Ann Lee"]),
        ("x\n1,5\n2,25\n3,5\n", "sep=", {"sep": ";"}, [1.5]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, text, option, options, first):
    with pytest.raises(ValueError, match=option):
        read(text)
    assert read(text, **options).iloc[0].tolist() == first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n3,about 4\n5,6\n", "'b' was kept as text: line 3 holds 'about 4'"),
        ("a,b\n1,$2\n3,$4.50\n5,$6\n", "'b' was kept as text"),
        ("a;b\n1;2.5\n3;4,5\n5;6.5\n", "line 3 holds '4,5'"),
        ("a,b\n0001,2\n0002,4\n0003,6\n", "leading zeros"),
        ("a,b\n12345678901234567891,2\n,4\n3,6\n", "too many digits"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "fewer than 3 cells, first line 3"),
        ("a,b\nx,1\ny,2\nTotal,3\n", r"totals.*skip=\[4\]"),
    ],
)
def test_what_is_doubtful_is_kept_with_a_warning(read, text, message):
    with pytest.warns(UserWarning, match=message):
        assert len(read(text)) == 3


def test_a_stray_quote_swallows_no_rows_but_a_quoted_line_break_is_fine(read):
    with pytest.raises(ValueError, match="quotation mark on line 3"):
        read('a,b\n1,x\n2,"y\n3,z\n', sep=",")
    assert read('a,b\n1,x\n2,"y\nz"\n')["b"].tolist() == ["x", "y\nz"]


def test_stray_nuls_and_separate_accents(read):
    table = read("an\u0303o,b\n1,x\0\n2,y\n", encoding="utf-8")
    assert table.to_dict("list") == {"año": [1, 2], "b": ["x", "y"]}


def test_namibia_is_not_missing(read):
    assert read("land,x\nZA,1\nNA,2\n")["land"].tolist() == ["ZA", "NA"]


def test_options(read):
    assert read("a,b\n1,-999\n3,4\n", missing=["-999"])["b"].isna().tolist() == [True, False]
    assert read("a,b\nc,d\n1,2\n", header=1).columns.tolist() == ["c", "d"]
    assert read("a§b\n1§2\n", sep="§").to_dict("list") == {"a": [1], "b": [2]}
    assert read("a,b\nc,d\n", header=None).shape == (2, 2)
    assert read("a,a,\n1,2,3\n").columns.tolist() == ["a", "a (column 2)", "column 3"]
    with pytest.raises(ValueError, match="encoding="):
        read("é,b\n1,2\n", "cp1252", encoding="utf-8")


@pytest.mark.parametrize("text", ["", "\n,,\n", "a,b\n"])
def test_a_file_without_data_is_refused(read, text):
    with pytest.raises(ValueError, match=r"empty|no rows"):
        read(text)


def test_penguins_read_as_pandas_reads_them():
    pd.testing.assert_frame_equal(km.read_table(penguins_path()), pd.read_csv(penguins_path()))


def test_random_tables_survive_any_dialect(read):
    rng = np.random.default_rng(0)
    for _ in range(60):
        values = rng.normal(scale=50, size=rng.integers(3, [20, 6])).round(2)
        sep, decimal = rng.choice(list(",;\t ")), rng.choice(list(".,"))
        file = io.StringIO()
        rows = ([str(x).replace(".", decimal) for x in row] for row in values)
        csv.writer(file, delimiter=sep).writerows(rows)
        np.testing.assert_array_equal(read(file.getvalue()), values)


def test_workbook(tmp_path):
    path, workbook = tmp_path / "book.XLSX", openpyxl.Workbook()
    rows = [["Survey"], [], ["day", None, "x", "typed"]]
    for row in [*rows, *([datetime(2024, 1, d), None, 1.234, "1,5"] for d in (1, 2))]:
        workbook.active.append(row)
    workbook.save(path)
    expected = {"day": ["2024-01-01", "2024-01-02"], "x": [1.234] * 2, "typed": [1.5] * 2}
    assert km.read_table(path).to_dict("list") == expected
    workbook.create_sheet("more", 0).append([1, 2])
    workbook.save(path)
    with pytest.warns(UserWarning, match="sheet="):
        assert km.read_table(path).to_dict("list") == expected
    assert km.read_table(path, sheet="more").shape == (1, 2)


@pytest.mark.parametrize("sep", " ,\t")
@pytest.mark.parametrize("names", [["oak", "elm", "ash"], [1, 2, 3]])
@pytest.mark.parametrize("options", [{}, {"header": True}, {"header": 0}])
def test_r_leaves_out_the_name_of_its_row_names(read, sep, names, options):
    rows = [f'"{name}" {x}.5 2{x}' for x, name in enumerate(names)]
    table = read("\n".join(['"height" "width"', *rows]).replace(" ", sep), **options)
    expected = {"column 1": names, "height": [0.5, 1.5, 2.5], "width": [20, 21, 22]}
    assert table.to_dict("list") == expected


@pytest.mark.parametrize("years", ["2001,2002,2003", "2003,2002,2001", "1990,2000,2015"])
@pytest.mark.parametrize(
    "title", ["", '"Data Source","Indicators",\n\n"Updated","2024-06-28",\n\n']
)
@pytest.mark.parametrize("rows", [1, 4])
def test_years_are_names_and_two_dots_are_missing(read, years, title, rows):
    table = read(f"{title}Place,Code,{years}\n" + "Aruba,ABW,1.5,..,3\n" * rows)
    assert ",".join(table) == f"Place,Code,{years}"
    np.testing.assert_array_equal(table.iloc[:, 2:], [[1.5, NAN, 3]] * rows)


def test_arff_is_refused_by_name(read):
    with pytest.raises(ValueError, match="ARFF"):
        read("% Trees\n@RELATION trees\n@ATTRIBUTE x REAL\n@ATTRIBUTE y REAL\n@DATA\n1,2\n3,4\n")


@pytest.mark.parametrize("corner", ["A1048576", "XFD1048576", "XFD3"])
def test_a_far_cell_with_only_a_format_costs_little(tmp_path, corner):
    path, workbook = tmp_path / "book.xlsx", openpyxl.Workbook()
    for row in [["x", "y"], *([i, i / 2] for i in range(20))]:
        workbook.active.append(row)
    workbook.active[corner].number_format = "0.00"
    workbook.save(path)
    began = time.process_time()
    km.save_labeled(path, tmp_path / "copy.xlsx", range(20), [1] * 20)
    assert km.read_table(tmp_path / "copy.xlsx").sum().tolist() == [190, 95, 20]
    assert time.process_time() - began < 8


LONG = 70_000  # More rows than the first look at a file, or one of its blocks, takes in.


@pytest.mark.parametrize(
    ("last", "expected", "note"),
    [
        ("1;007", "007", "leading zeros"),
        ("1;TRUE", "TRUE", f"line {LONG + 2} holds 'TRUE'"),
        ("1;" + "9" * 20, "9" * 20, "too many digits"),
        ("1", NAN, f"fewer than 2 cells, first line {LONG + 2}"),
    ],
)
def test_a_doubt_in_the_last_line_is_noticed(read, last, expected, note):
    with pytest.warns(UserWarning, match=note):
        table = read("a;b\n" + "10;20\n" * LONG + last)
    np.testing.assert_equal(table["b"].iloc[-1], expected)


@pytest.mark.parametrize(
    ("last", "expected"),
    [("1;2,5", 2.5), ("1;1.234,5", 1234.5), ("1;\N{MINUS SIGN}3", -3), ("1;4;;\n;\n", 4)],
)
def test_a_number_in_the_last_line_is_read_like_one_in_the_first(read, last, expected):
    table = read("a;b\n" + "10;20\n" * LONG + last)
    assert table["b"].tolist() == [20] * LONG + [expected]


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("1;2;3", f"line {LONG + 2}"),
        ("1\n1;2;3", f"line {LONG + 3}"),
        ("1;1.234", "decimal="),
        ('1;"x\n2;y\n3;"z\n', f"quotation mark on line {LONG + 2}"),
    ],
)
def test_a_fault_in_the_last_lines_is_refused(read, last, message):
    with pytest.raises(ValueError, match=message):
        read("a;b\n" + "10;20\n" * LONG + last)


@pytest.mark.parametrize("last", ["1.5", "0.125", "1234.567", "1.2345", ".125", "1.2.2024"])
def test_a_point_among_thousands_must_group_three_digits(read, last):
    with pytest.warns(UserWarning, match=f"line 202 holds '{last}'"):
        table = read("a;b\n" + "1.234,5;2.000,5\n" * 200 + f"1.000;{last}")
    assert table["a"].tolist() == [1234.5] * 200 + [1000]


def test_a_column_without_a_name_is_not_cut_off(read):
    with pytest.raises(ValueError, match="has 3 cells"):
        read("a,b\n1.5,2,3\n4.5,5,6\n")


def test_skip_takes_all_the_lines_of_a_row(read):
    table = read('a,b\nx,1\n"y\nz",2\nw,3\n', skip=[3])
    assert table.to_dict("list") == {"a": ["x", "w"], "b": [1, 3]}


def test_text_in_quotes_is_kept_whole(read):
    notes = ["a, 007", "one\n\ntwo", "one\n,\ntwo", "1,05 m"]
    assert read(saved(pd.DataFrame({"note": notes, "x": 1})))["note"].tolist() == notes


def test_long_numbers_keep_every_digit(read):
    values = [*np.random.default_rng(0).normal(size=50).tolist(), 1.23e-18]
    text = "\n".join(np.format_float_positional(x) for x in values)
    assert read("x\n" + text)["x"].tolist() == values


@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (";", ",")])
def test_a_large_file_takes_about_the_memory_that_pandas_takes(tmp_path, sep, decimal):
    path, values = tmp_path / "large.csv", np.random.default_rng(0).normal(size=(60_000, 8))
    pd.DataFrame(values.round(4)).add_prefix("x").to_csv(
        path, sep=sep, decimal=decimal, index=False
    )
    tables, peaks = [], []
    km.read_table(penguins_path())  # The first call loads chardet's models.
    for reader in [km.read_table, lambda path: pd.read_csv(path, sep=sep, decimal=decimal)]:
        tracemalloc.start()
        tables.append(reader(path))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    pd.testing.assert_frame_equal(*tables)
    assert peaks[0] < 2 * peaks[1]


@pytest.mark.parametrize("names", ["é,b", "µm,x", "it\N{RIGHT SINGLE QUOTATION MARK}s,x"])
def test_one_character_is_enough_to_show_utf_8(read, names):
    assert ",".join(read(names + "\n1,2\n3,4\n")) == names


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("# a, b\n\nLee,Ann|1.5\nYu,Bo|2.5\nDo,Cy|3.5\n", ["Do,Cy", 3.5]),
        ("# a, b\n\nx y\n1,5 2\n3,5 4\n", [3.5, 4]),
        ('name x\n"Item 1" 45,31\n"Item 2" -19,13\n', ["Item 2", -19.13]),
        ("29,32\n17,3\n60,03\n", [60.03]),
        ("17.340,00 -4,99\n22.025,00 2,0\n43.580,00 22,8\n", [43580, 22.8]),
        ("56,22 141\nNA 281\n65,9 232\n18,88 196\n", [18.88, 196]),
        ("x y name\n21.2 48.8 Lee,Ann\n17.6 -4.7 Yu,Bo\n", [17.6, -4.7, "Yu,Bo"]),
    ],
)
def test_a_comma_in_every_line_need_not_be_the_separator(read, text, last):
    assert read(text).iloc[-1].tolist() == last


@pytest.fixture
def walked(monkeypatch):
    """The rows that Python splits, while numbers can be converted by pandas alone."""
    rows = []
    monkeypatch.setattr("kmeans_lib.tables.read.columns.shape_of", None)
    walk = TextFile.rows
    monkeypatch.setattr(TextFile, "rows", lambda *a: (rows.append(r) or r for r in walk(*a)))
    return rows


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ('"1,5","2,25"', [1.5, 2.25]),
        ('"1,234.5","12,345,678"', [1234.5, 12345678]),
        ("1 234,5;12 345", [1234.5, 12345]),
        ("1'234.5;7", [1234.5, 7]),
        ('1.5,"two\nlines"', [1.5, "two\nlines"]),
    ],
)
def test_a_large_file_is_not_read_cell_by_cell(read, walked, row, expected):
    table = read(("a;b\n" if ";" in row else "a,b\n") + f"{row}\n" * LONG)
    assert table.to_numpy().tolist() == [expected] * LONG
    assert 0 < len(walked) <= 100


def test_odd_rows_do_not_slow_down_the_others(read, walked):
    text = "a,b\n" + "1,2\n" * LONG + '3\n,\n\n"x\ny", "z,"\n4,5\n'
    with pytest.warns(UserWarning, match=rf"1 of the rows .* line {LONG + 2} \(3\)"):
        table = read(text, skip=[LONG + 5])
    np.testing.assert_array_equal(table[LONG - 1 :], [[1, 2], [3, NAN], [4, 5]])
    assert len(walked) <= 101


@pytest.mark.parametrize("line", range(2**18 - 1, 2**18 + 3))
def test_a_long_row_is_refused_where_pandas_starts_a_new_chunk(read, line):
    with pytest.raises(ValueError, match=f"line {line} .* has 4 cells"):
        read("a,b\n" + "1,2\n" * (line - 2) + "1,2,,9\n1,2\n")


def test_labels_follow_the_rows_past_an_empty_cell_of_two_lines(read, tmp_path):
    assert read('a,b\nx,1\n"\n",\ny,2\n')["a"].tolist() == ["x", "y"]
    km.save_labeled(tmp_path / "table.csv", tmp_path / "copy.csv", [1], [7])
    assert pd.read_csv(tmp_path / "copy.csv").dropna().to_numpy().tolist() == [["y", 2, 7]]


def test_a_row_that_is_commented_out_is_not_taken_for_data(read):
    text = "# x y\n1 2\n# 3 4\n5 6\n"
    with pytest.raises(ValueError, match=r"skip=\[3\]"):
        read(text)
    assert read(text, skip=[3]).to_dict("list") == {"x": [1, 5], "y": [2, 6]}


@pytest.mark.parametrize("days", [["31.01.2024", "01.02.2024"], ["1.2.24", "3.4.24"]])
def test_dates_with_dots_are_text_without_a_warning(read, days):
    assert read("day;x\n" + "".join(f"{day};1\n" for day in days))["day"].tolist() == days


def test_codes_after_a_comma_are_not_decimals(read):
    with pytest.warns(UserWarning, match="leading zeros"):
        assert read("2024,09\n2024,10\n").to_numpy().tolist() == [[2024, "09"], [2024, "10"]]


def test_a_row_that_lacks_several_cells_leaves_its_columns_numbers(read):
    with pytest.warns(UserWarning, match="fewer than 3 cells"):
        table = read("a,b,c\n1,2,3\n4,5,6\n7\n8,9,1\n")
    np.testing.assert_array_equal(table.iloc[2], [7, NAN, NAN])


def test_a_missing_value_stands_only_for_itself(read):
    text = "a;b;c\n1,5;-999 ;x9\n-99.9;-123;4\nunknown;5;6\n"
    table = read(text, missing=["-999", "-99.9", "unknown", "x9"])
    np.testing.assert_array_equal(table, [[1.5, NAN, NAN], [NAN, -123, 4], [NAN, 5, 6]])


def test_a_word_for_missing_hides_no_doubt_far_below_it(read):
    with pytest.warns(UserWarning, match="leading zeros"):
        table = read("a;b\n1;2\n3;4\n1;unknown\n" + "10;20\n" * LONG + "1;007", missing=["unknown"])
    assert table["b"].iloc[-1] == "007"


def test_a_workbooks_numbers_keep_their_point_beside_typed_commas(tmp_path):
    path, workbook = tmp_path / "book.xlsx", openpyxl.Workbook()
    for row in [["x"], [1.234], ["1,5"], [-9.9]]:
        workbook.active.append(row)
    workbook.save(path)
    np.testing.assert_array_equal(km.read_table(path, missing=["-9.9"])["x"], [1.234, 1.5, NAN])
    km.save_labeled(path, tmp_path / "copy.tsv", [0], [1])
    assert "1.234\t1" in (tmp_path / "copy.tsv").read_text(encoding="utf-8")
