"""The pandera schemas of readings and of synthetic output."""

import numpy as np
import pandas as pd
import pandera.pandas as pa
from pandera.errors import SchemaErrors

from schemas.errors import InputError, WattloomError
from schemas.manifest import Shape

FIRST_YEAR, LAST_YEAR = 1970, 2200
LARGEST_VALUE = 1e15
# A cell that holds something other than a number. NaN is an honest gap, so it cannot mark this.
UNREADABLE = np.inf


def _in_range(stamps: pd.Series) -> pd.Series:
    zone = stamps.dt.tz
    return stamps.between(
        pd.Timestamp(FIRST_YEAR, 1, 1, tz=zone), pd.Timestamp(LAST_YEAR, 1, 1, tz=zone)
    )


def _each_interval_once(readings: pd.DataFrame) -> pd.Series:
    """The rows are sorted, so a repeat follows its twin."""
    stamps, meters = readings["timestamp"].array, readings["meter_id"].cat.codes.to_numpy()
    repeats = np.asarray(stamps[1:] == stamps[:-1]) & (meters[1:] == meters[:-1])
    return pd.Series(np.append(True, ~repeats)[: len(readings)], readings.index)


def _is_number(values: pd.Series) -> pd.Series:
    return values.between(-LARGEST_VALUE, LARGEST_VALUE, inclusive="neither")


def _present(column: pd.Series) -> pd.Series:
    return column.notna()


READINGS = pa.DataFrameSchema(
    {
        "meter_id": pa.Column(
            "category",
            pa.Check(_present, ignore_na=False, error="the meter id or channel is empty"),
            nullable=True,
        ),
        "timestamp": pa.Column(
            checks=[
                pa.Check(_present, ignore_na=False, error="the timestamp is not a date and time"),
                pa.Check(_in_range, error=f"the year is outside {FIRST_YEAR} to {LAST_YEAR}"),
            ],
            nullable=True,
        ),
        "value": pa.Column(
            float,
            pa.Check(_is_number, error="the value is not a number"),
            nullable=True,
        ),
        "seconds": pa.Column("int32"),
    },
    checks=pa.Check(
        _each_interval_once,
        ignore_na=False,
        error="the interval already has another value (pass --timezone if a clock change "
        "repeats an hour, or else --duplicates first or last)",
    ),
    strict=True,
)


def validate_readings(readings: pd.DataFrame) -> None:
    """Report every kind of fault by its rows, and never by their content, which is private."""
    try:
        READINGS.validate(readings, lazy=True, inplace=True)
    except SchemaErrors as errors:
        faults = []
        for error in errors.schema_errors:
            passed = error.check_output
            rows = np.unique(passed.index[~passed.to_numpy(bool)]) + 1
            more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
            listed = ", ".join(map(str, rows[:3]))
            faults.append(f"data row{'s' * (len(rows) > 1)} {listed}{more}: {error.check.error}")
        raise InputError("; ".join(faults)) from None


def synthetic_schema(shape: Shape) -> pa.DataFrameSchema:
    stamp = pd.DatetimeTZDtype("us", shape.timezone) if shape.timezone else "datetime64[us]"
    columns = {
        "scenario": pa.Column("int32", pa.Check.ge(0)),
        **({"meter_id": pa.Column("category")} if shape.meters else {}),
        **({shape.attribute.column: pa.Column("category")} if shape.attribute else {}),
        "timestamp": pa.Column(stamp),
        shape.value_column: pa.Column(float, pa.Check(np.isfinite, error="finite")),
    }
    return pa.DataFrameSchema(columns, strict=True, ordered=True)


def validate_synthetic(table: pd.DataFrame, schema: pa.DataFrameSchema) -> None:
    try:
        schema.validate(table, lazy=True, inplace=True)
    except SchemaErrors as errors:
        faults = {
            f"{error.schema.name}: {error.reason_code.value}" for error in errors.schema_errors
        }
        raise WattloomError(f"the output fails its schema ({', '.join(sorted(faults))})") from None
