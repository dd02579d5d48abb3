"""One way in for every source of data."""

import logging
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from engine.data.dataset import Dataset
from engine.data.samples import SAMPLES
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.io.reading import Source


def load(source: "Source", /, **options: Any) -> Dataset:
    """Read a sample by name, a file, a folder, a zip, a list of files or a DataFrame.

    Takes the options of `engine.io.reading.read`. Anything ambiguous raises an InputError that
    names the option which settles it. Rows that were dropped or merged are logged as a warning,
    and counted in the data set's `notes`.

    >>> import pandas as pd
    >>> load(pd.DataFrame({"who": ["Ann", "Bo"], "film": ["Up", "Heat"], "stars": [4, 2]}))
    <Dataset data: 2 ratings, 2 users, 2 films>
    """
    if isinstance(source, str) and source in SAMPLES:
        if any(value is not None for value in options.values()):
            raise InputError(f"{source} is a sample, which takes no options for reading.")
        return SAMPLES[source].load()
    from engine.io.reading import read  # a start on a sample does without the readers

    reading = read(source, **options)
    data, changes = reading.data, reading.ledger.sentences()
    del reading
    pa.default_memory_pool().release_unused()  # the cells took several times the data set's memory
    if changes:
        logging.getLogger(__name__).warning("%s: %s", data.name, " ".join(changes))
    return data
