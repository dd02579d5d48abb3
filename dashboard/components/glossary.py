"""Every term in one line. Tooltips, the Learn page and the reference all read from here."""

from typing import NamedTuple


class Term(NamedTuple):
    """Plain words first, the technical name second."""

    label: str
    meaning: str


GLOSSARY = {
    "score": Term(
        "Score",
        "How much a member wants an item. For the usual predictor it is out of 100, where 100 is "
        "their own top pick. Some predictors give stars in its place.",
    ),
    "satisfaction": Term(
        "Satisfaction",
        "What a member gets from the group's list, as a share of what their own best list would "
        "give them. Alone, everyone gets 100%.",
    ),
    "group-satisfaction": Term("Group satisfaction", "The average of the members' satisfaction."),
    "dissatisfaction": Term(
        "Dissatisfied members",
        "Those whose satisfaction is under the threshold. They give up a lot for the group, which "
        "does not mean that they dislike the list.",
    ),
    "worst-off": Term("Worst-off member", "The lowest satisfaction of anyone in the group."),
    "spread": Term("Gap", "The best-off member's satisfaction less the worst-off member's."),
    "jain": Term("Evenness", "1 when all members are equally satisfied (Jain's index)."),
    "list-ndcg": Term(
        "Order",
        "Like satisfaction, from 0 to 1, with the first places counting most (nDCG by scores).",
    ),
    "diversity": Term(
        "Variety",
        "How unlike each other the listed items are, by genre or else by their raters (diversity).",
    ),
    "novelty": Term(
        "Novelty", "How little known the listed items are: 1 more means half as many raters."
    ),
    "frontier": Term(
        "Frontier",
        "The lists that no other list found beats on both the mean and the worst-off member.",
    ),
    "threshold": Term(
        "Threshold", "A member whose satisfaction is under this counts as dissatisfied."
    ),
    "likeness": Term(
        "Likeness",
        "How alike two people's tastes are, as a rank among all pairs in the data: "
        "90% is more alike than nine pairs in ten.",
    ),
    "cohesiveness": Term(
        "Cohesiveness",
        "How alike the members' tastes are, on average. Strangers come to about 50%.",
    ),
    "k": Term("List length", "How many items the group is offered (top-k)."),
    "predictor": Term("Predictor", "The method that guesses each member's score for each item."),
    "strategy": Term(
        "Strategy", "The rule that turns the members' scores into one list (aggregation)."
    ),
    "combine": Term(
        "Profile aggregation",
        "Merge the members' ratings into one imagined person and recommend to them, "
        "in place of combining each member's scores.",
    ),
    "candidate": Term(
        "Candidate", "An item that may be listed: by default, one that no member has rated."
    ),
    "weight": Term("Weight", "How much a member counts, in strategies that allow it."),
    "veto": Term("Veto", "An item that is ruled out, whatever its scores."),
    "fallback": Term(
        "Fallback", "A score from a simpler rule, used where the predictor had nothing to go on."
    ),
    "price-of-fairness": Term(
        "Price of fairness",
        "The group satisfaction that is given up to make the worst-off member better off.",
    ),
    "held-out": Term(
        "Hidden ratings", "Ratings that are kept from a model, so that they can test it (held out)."
    ),
    "sparsity": Term("Sparsity", "The share of the people × items table that is empty."),
    "collaborative-filtering": Term(
        "Collaborative filtering",
        "Guessing what you will like from the ratings of people whose taste is like yours.",
    ),
    "pearson": Term(
        "Agreement",
        "Whether two people's ratings of the same items rise and fall together (Pearson's "
        "correlation): 1 is always, −1 is the reverse.",
    ),
    "confidence": Term(
        "Confidence",
        "How sure we are that a listener likes a song. It grows with the plays, at the rate α.",
    ),
    "factors": Term(
        "Factors",
        "A few learnt numbers that sum up a person or an item. Multiplied, they give a preference.",
    ),
    "stand-in": Term(
        "Stand-in", "For an item that someone never rated, the most similar one that they did."
    ),
    "item-similarity": Term(
        "Item similarity", "How alike two items are, from 0 to 1, judged by their details."
    ),
    "svr": Term(
        "SVR",
        "Support vector regression: it predicts a number from known examples, giving the nearest "
        "most weight. The sparsity paper learns item similarity with it.",
    ),
    "cold-start": Term(
        "Cold start", "Having to recommend to a person, or an item, with few ratings or none."
    ),
    "content-based": Term(
        "Content-based filtering",
        "Guessing what you will like from what items are about, such as their genres.",
    ),
    "popularity-bias": Term(
        "Popularity bias", "A recommender's lean towards the items that are well known already."
    ),
    "precision": Term("Precision", "The share of a list that the person liked."),
    "recall": Term("Recall", "Of all that the person liked, the share that is on the list."),
    "ndcg": Term(
        "nDCG",
        "How near the top of a list the liked items come, against the best possible order "
        "(normalised discounted cumulative gain).",
    ),
    "rmse": Term(
        "RMSE", "How far predicted ratings typically miss the true ones (root mean squared error)."
    ),
    "kernel": Term(
        "Kernel", "A curve that gives a near example much weight, and a distant one little."
    ),
    "link": Term(
        "Link",
        "Joins two items that the same people like (an edge). By the temporal paper's rule, they "
        "must have been rated alike at the same time.",
    ),
    "label": Term(
        "Label", "A mark that spreads along links. Items with the same top label are a community."
    ),
    "snapshot": Term("Snapshot", "The network made from one window of time."),
    "modularity": Term(
        "Modularity",
        "How much more items link within their community than between communities: "
        "0 is no more than chance, and 1 is the limit.",
    ),
    "baseline": Term(
        "Shuffled",
        "The modularity found after each period's ratings are dealt out to its people at random. "
        "Only what stands above it is real structure.",
    ),
    "halves": Term(
        "Agreement between halves",
        "How alike the communities are when two halves of the people are asked apart: 0 is chance, "
        "and 1 is the same communities (adjusted Rand index).",
    ),
    "firmness": Term(
        "Firmness",
        "How much of a community comes back when only a random half of the people is used. "
        "Under 50%, it may be chance.",
    ),
    "evidence": Term(
        "Evidence",
        "How many people are behind a link, against how many would be by chance, given how popular "
        "the two items are and how much each person rates.",
    ),
    "bridge": Term("Bridge", "An item with at least a third of its links to one other community."),
    "trend": Term(
        "Trend",
        "A community's share of all the ratings in two windows, listed only if it changed by a "
        "fifth or more in 99% of resamples of the people.",
    ),
    "coverage": Term("Coverage", "Of the items rated in the window, the share that have a link."),
    "communities": Term(
        "Communities", "Sets of items that are linked more to each other than to the rest."
    ),
    "stability": Term(
        "Stability",
        "Of the items also in the snapshot before, the share still in the same community.",
    ),
    "detector": Term("Detector", "The method that finds the communities in a network."),
    "membership": Term(
        "Membership", "An item can belong partly to several communities. Its shares sum to 100%."
    ),
    "correlation": Term(
        "Correlation",
        "Whether the same people chose and liked two items in this window (Pearson's r): "
        "1 is always, 0 is unrelated.",
    ),
    "neighbours": Term(
        "Neighbours",
        "The items the fewest links away (path distance), the most correlated first.",
    ),
    "judge": Term(
        "Judge",
        "What decides how good a list is: history that was hidden from the models (held-out data), "
        "one common model, or the model that made the list.",
    ),
    "interval": Term(
        "95% interval",
        "The range in which the true average very probably lies, given how much the runs differ.",
    ),
    "split": Term(
        "Split", "Which part of the data is hidden for the test, and which is learnt from."
    ),
}


def tip(key: str) -> str:
    """A term's tooltip."""
    return GLOSSARY[key].meaning
