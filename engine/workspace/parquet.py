"""A data set as Parquet tables and a little JSON. Nothing here runs code when it is read."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.data.dataset import Dataset, Scale
from engine.errors import InputError

PARTS = ("facts.json", "ratings.parquet", "items.parquet", "similar.parquet", "people.parquet")
MOST_TABLE_BYTES = 2**30

_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError),
    *(OSError, EOFError, zipfile.BadZipFile, zlib.error, pa.ArrowException),
)


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    """Turn whatever damaged bytes make a reader raise into a refusal with this message."""
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(message) from error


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
        "choices": dict(data.choices),
        "notes": data.notes,
        "users_without_ratings": data.users[data.user_counts == 0].tolist(),
        "items_without_ratings": data.items[data.item_counts == 0].tolist(),
    }
    people = None if data.people_details.empty else data.people_details
    tables = zip(PARTS[1:], (ratings, data.catalogue, data.similar_pairs, people), strict=True)
    return {
        "facts.json": json.dumps(facts).encode(),
        **{name: write_table(table) for name, table in tables if table is not None},
    }


def unpack(parts: Mapping[str, bytes]) -> Dataset:
    """The data set that `pack` was given. What format 1 did not keep is left empty."""
    facts = json.loads(parts["facts.json"])
    catalogue = read_table(parts["items.parquet"])
    if "genres" in catalogue:
        catalogue["genres"] = [
            tuple(map(str, genres)) if isinstance(genres, np.ndarray) else np.nan
            for genres in catalogue["genres"]
        ]
    similar, people = parts.get("similar.parquet"), parts.get("people.parquet")
    return Dataset.build(
        read_table(parts["ratings.parquet"], ("user", "item")),
        str(facts["name"]),
        users=facts.get("users_without_ratings", ()),
        items=facts.get("items_without_ratings", ()),
        scale=Scale(*map(float, facts["scale"])),
        kind=facts["kind"],
        noun=str(facts["noun"]),
        generated=bool(facts["generated"]),
        catalogue=catalogue,
        similar_pairs=None
        if similar is None
        else read_table(similar)[["item", "other", "similarity"]],
        user_names={user: str(name) for user, name in facts["user_names"].items()},
        groups=facts["groups"],
        choices=facts.get("choices", {}),
        people_details=pd.DataFrame() if people is None else read_table(people),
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
        and len(data.labels)
    ):
        raise InputError(f"The ratings of {data.name} are off their scale.")


def write_table(table: pd.DataFrame) -> bytes:
    """With a checksum on each page, since a flipped bit could otherwise change a rating unseen."""
    return table.to_parquet(write_page_checksum=True)


def read_table(content: bytes, ids: tuple[str, ...] = ()) -> pd.DataFrame:
    """Read in batches, so that a small file cannot unfold into all the memory there is."""
    import pyarrow.parquet as pq

    file = pq.ParquetFile(io.BytesIO(content), read_dictionary=ids, page_checksum_verification=True)
    batches, size = [], 0
    for batch in file.iter_batches(batch_size=2**21 if ids else 2**10):
        batches.append(batch)
        size += batch.nbytes
        if size > MOST_TABLE_BYTES:
            raise InputError(f"A table unpacks to more than {MOST_TABLE_BYTES // 2**20:,} MB.")
    return pa.Table.from_batches(batches, file.schema_arrow).to_pandas()
