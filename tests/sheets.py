"""One small class, and ways to save it."""

import io
import zipfile

import openpyxl
import xlwt

FOUR = [(4, 2, 2, 2), (1, 2, 4, 3), (5, 5, 0, 0), (5, 0, 4, 1)]
NAMES = ["team é", "team b", "team c", "team d"]
TABLE = [["Name", "F1", "F2", "F3", "F4"], *([n, *a] for n, a in zip(NAMES, FOUR, strict=True))]
# For each file in cases/doubtful_sheets, what plays when only a student's latest entry counts.
DOUBTFUL = {
    "blank_means_zero": ["4 2 2 2", "6 1 3 0", "5 5 0 0", "6 0 4 0", "4 4 2 0", "3 3 3 1"],
    "first_row_is_an_entry": ["4 2 2 2", "6 1 3 0", "5 5 0 0", "6 0 4 0"],
    "id_in_a_question": ["4 2 2 2", "5 5 0 0", "6 0 4 0"],
    "unfinished_attempt": ["4 2 2 2", "6 0 4 0", "5 5 0 0"],
}


def joined(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def xlsx(rows, far_cell=None):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes only"])
    sheet = book.create_sheet("Responses")
    for row in rows:
        sheet.append(row)
    if far_cell:
        sheet[far_cell] = "a note"
    book.save(out)
    return out.getvalue()


def workbook(sheets, hidden=()):
    """Sheets by name, each given as rows or as {"A1": value}."""
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for each in content:
            if isinstance(content, dict):
                sheet[each] = content[each]
            else:
                sheet.append(each)
    book.save(out)
    return out.getvalue()


def xls(rows):
    book, out = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Responses")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    book.save(out)
    return out.getvalue()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return out.getvalue()
