"""Print the RMSE and seconds of LensKit's item-kNN over the folds in a CSV file, as JSON."""

import json
import sys
from time import perf_counter

import numpy as np
import pandas as pd
from lenskit import batch
from lenskit.data import ItemListCollection, from_interactions_df
from lenskit.knn import ItemKNNScorer
from lenskit.pipeline import predict_pipeline

table = pd.read_csv(sys.argv[1]).rename(columns={"user": "user_id", "item": "item_id"})
folds = table.pop("fold")
started, errors = perf_counter(), []
for fold in folds.unique():
    train, test = table[folds != fold], table[folds == fold]
    pipeline = predict_pipeline(ItemKNNScorer())  # falls back on biases, so scores every rating
    pipeline.train(from_interactions_df(train))
    found = batch.predict(pipeline, ItemListCollection.from_df(test, ["user_id"]), n_jobs=1).to_df()
    predicted = found["score"].clip(table["rating"].min(), table["rating"].max())
    errors.append(np.sqrt(np.mean((predicted - found["rating"]).to_numpy() ** 2)))
print(json.dumps([float(np.mean(errors)), perf_counter() - started]))
