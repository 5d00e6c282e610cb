"""From channels to meters: what is taken, less what is fed in."""

import numpy as np
import pandas as pd

from schemas.errors import InputError
from tasks.ingest.layout.channels import Channels
from tasks.ingest.tidy.order import meter_codes


def netted(table: pd.DataFrame, channels: Channels) -> pd.DataFrame:
    """The table's meter_id holds the channels' codes, and the result's holds the meters' names."""
    if len(set(channels.meters)) == len(channels.meters) and -1 not in channels.signs:
        return table.assign(meter_id=table["meter_id"].cat.rename_categories(channels.meters))
    codes = meter_codes(table)
    meter_of, meters = pd.factorize(pd.Index(channels.meters))
    fed_in = np.array(channels.signs)[codes] < 0
    table = table.assign(
        meter_id=pd.Categorical.from_codes(meter_of[codes], meters, validate=False),
        # Some files give what is fed in as negative already. Adding 0.0 leaves no -0.0.
        value=table["value"].mask(fed_in, -table["value"].abs()) + 0.0,
    )
    if 1 in channels.signs:
        # Nothing fed in says nothing about what was taken, so alone it is no reading.
        table = table[~fed_in | (table["value"] != 0)]
    groups = table.groupby(["meter_id", "timestamp"], observed=True)
    if (groups["seconds"].min() != groups["seconds"].max()).any():
        raise InputError("a meter's channels have different steps; pass --value or --only")
    return groups.agg({"value": "sum", "seconds": "first"}).reset_index()
