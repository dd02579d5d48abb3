"""Words from which the generators make up names and titles."""

import numpy as np

# A scene's own tag comes first.
SCENE_TAGS = (
    ("folk", "acoustic", "ballad", "storytelling", "banjo"),
    ("electronic", "ambient", "synth", "downtempo", "minimal"),
    ("punk", "garage", "fast", "lo-fi", "protest"),
    ("metal", "doom", "riffs", "epic", "progressive"),
    ("jazz", "swing", "piano", "late night", "brass"),
    ("hip hop", "beats", "sampling", "spoken word", "bass"),
    ("pop", "dance", "summer", "catchy", "disco"),
    ("classical", "strings", "choral", "baroque", "chamber"),
)
GENRES = (
    "Drama,Comedy,Thriller,Action,Romance,Adventure,Crime,Horror,Sci-Fi,Fantasy,Animation,Mystery"
)
ADJECTIVES = (
    "Amber Borrowed Brittle Copper Crooked Distant Drowsy Early Electric Faded Gentle Gilded "
    "Hollow Humble Idle Indigo Last Little Lucky Midnight Narrow Northern Paper Patient Quiet "
    "Restless Rusted Salted Scarlet Secret Silver Sleepless Slow Stolen Sudden Sunken Tangled "
    "Velvet Wandering Winter"
)
PLACES = (
    "Arcade Attic Avenue Balcony Bonfire Carousel Causeway Compass Daydream Echo Estuary Ferry "
    "Garden Harbour Horizon Island Lantern Letter Lighthouse Meadow Mirror Morning Motorway "
    "Orchard Parade Postcard Promise Radio River Rooftop Satellite Season Signal Skyline Station "
    "Thunder Tide Valley Waltz Window"
)
CREATURES = (
    "Badgers Cartographers Comets Curlews Ferrymen Foxes Herons Jackdaws Locksmiths Magpies "
    "Moths Otters Pilots Starlings Tailors Wolves"
)
FIRST_NAMES = (
    "Ada Bram Cleo Dario Edda Femi Greta Hiro Imre Juno Kofi Lena Milo Nadia Otto Priya Quin Rosa "
    "Soren Tala"
)
SURNAMES = (
    "Ashgrove Birchall Calloway Dunmere Eastwick Fernlow Galloran Hallowell Ivesley Kestrin "
    "Larkmoor Marrowby Northam Orrell Pennywhistle Quillon Rookwood Sallow Thornby Wrenfield"
)


def phrases(rng: np.random.Generator, count: int, first: str, second: str) -> list[str]:
    """Pairs of words in random order, all different; once the pairs run out they are numbered."""
    pairs = rng.permutation([f"{a} {b}" for a in first.split() for b in second.split()]).tolist()
    laps = (divmod(n, len(pairs)) for n in range(count))
    return [f"{pairs[n]} {lap + 1}" if lap else pairs[n] for lap, n in laps]
