"""A data set as Parquet tables and a little JSON. Nothing here runs code when it is read."""

import io
import json
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.data.dataset import Dataset, Scale
from engine.errors import InputError

PARTS = ("facts.json", "ratings.parquet", "items.parquet", "similar.parquet")
MOST_TABLE_BYTES = 2**30


def pack(data: Dataset) -> dict[str, bytes]:
    """The parts of a data set, by file name."""
    ratings = pd.DataFrame(
        {
            "user": pd.Categorical.from_codes(data.rows, data.users),
            "item": pd.Categorical.from_codes(data.observed.indices, data.items),
            "rating": data.observed.data,
        }
    )
    if data.times is not None:
        ratings["time"] = data.times
    facts = {
        "name": data.name,
        "scale": data.scale,
        "kind": data.kind,
        "noun": data.noun,
        "generated": data.generated,
        "user_names": dict(data.user_names),
        "groups": dict(data.groups),
        "notes": data.notes,
    }
    tables = zip(PARTS[1:], (ratings, data.catalogue, data.similar_pairs), strict=True)
    return {
        "facts.json": json.dumps(facts).encode(),
        **{name: table.to_parquet() for name, table in tables if table is not None},
    }


def unpack(parts: Mapping[str, bytes]) -> Dataset:
    """The data set that `pack` was given."""
    facts = json.loads(parts["facts.json"])
    catalogue = _table(parts["items.parquet"])
    if "genres" in catalogue:
        catalogue["genres"] = [
            tuple(map(str, genres)) if isinstance(genres, np.ndarray) else np.nan
            for genres in catalogue["genres"]
        ]
    similar = parts.get("similar.parquet")
    return Dataset.build(
        _table(parts["ratings.parquet"], ("user", "item")),
        str(facts["name"]),
        scale=Scale(*map(float, facts["scale"])),
        kind=facts["kind"],
        noun=str(facts["noun"]),
        generated=bool(facts["generated"]),
        catalogue=catalogue,
        similar_pairs=None if similar is None else _table(similar)[["item", "other", "similarity"]],
        user_names={user: str(name) for user, name in facts["user_names"].items()},
        groups={name: tuple(map(str, users)) for name, users in facts["groups"].items()},
        notes=tuple(map(str, facts.get("notes", ()))),
    )


def check(data: Dataset) -> None:
    """Refuse a data set that no reader could have produced, as a tampered archive may hold."""
    values = data.observed.data
    low, high = data.scale if data.kind == "ratings" else (0, np.inf)
    if not (
        data.kind in ("ratings", "plays", "picks")
        and np.isfinite(data.scale).all()
        and np.all(np.isfinite(values) & (low - 1e-4 <= values) & (values <= high + 1e-4))
        and data.observed.has_canonical_format
        and len(data.labels)
    ):
        raise InputError(f"The ratings of {data.name} are repeated or off their scale.")


def _table(content: bytes, ids: tuple[str, ...] = ()) -> pd.DataFrame:
    """Read in batches, so that a small file cannot unfold into all the memory there is."""
    import pyarrow.parquet as pq

    file = pq.ParquetFile(io.BytesIO(content), read_dictionary=ids)
    batches, size = [], 0
    for batch in file.iter_batches(batch_size=2**21 if ids else 2**10):
        batches.append(batch)
        size += batch.nbytes
        if size > MOST_TABLE_BYTES:
            raise InputError(f"A table unpacks to more than {MOST_TABLE_BYTES // 2**20:,} MB.")
    return pa.Table.from_batches(batches, file.schema_arrow).to_pandas()
