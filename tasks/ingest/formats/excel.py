"""Workbooks, old and new. Every sheet with dated rows is read."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from schemas.errors import InputError
from tasks.ingest.formats.header import HEAD_ROWS, find_top, no_dates
from tasks.ingest.formats.sheet import Sheet, from_rows

MOST_CELLS = 50_000_000


def read_workbook(path: Path) -> Iterator[Sheet]:
    sheets: list[tuple[int, Sheet]] = []
    try:
        with path.open("rb") as file:  # by content, whatever the name ends in
            book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            page = book.get_sheet_by_name(name, load_merged_cells=False)
            if page.height * page.width > MOST_CELLS:
                raise InputError(f"a sheet has more than the limit of {MOST_CELLS:,} cells")
            rows = [list(map(_text, row)) for row in page.to_python()]
            if (top := find_top(rows[:HEAD_ROWS])) and len(rows) > top.rows_above:
                cells = from_rows(rows[top.rows_above :], top.names)
                sheets.append((top.dated_rows, Sheet(cells, top.title)))
    except CalamineError:
        raise InputError("the workbook is damaged, cut short or locked with a password") from None
    if not sheets:
        raise no_dates()
    # Cover pages and monthly summaries are shorter than the readings, and have other columns.
    main = max(sheets, key=lambda pair: (pair[0], len(pair[1].cells)))[1].cells.column_names
    return (sheet for _, sheet in sheets if sheet.cells.column_names == main)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # The exponent marks it as a number that needs no decision about its decimal mark.
        return str(int(cell)) if cell.is_integer() else f"{cell:.15e}"
    if isinstance(cell, timedelta):
        minutes = round(cell.total_seconds() / 60)
        return f"{minutes // 60:02}:{minutes % 60:02}"
    if isinstance(cell, datetime | time):
        return cell.isoformat()
    return str(cell).strip()
