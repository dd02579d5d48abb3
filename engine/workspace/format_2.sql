-- What format 2 adds to format 1. It alters no earlier table, so an earlier file can be read as it
-- is, with these tables empty. A `device` is a hash of the key that a browser keeps.
CREATE TABLE outcomes (
    round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    person TEXT NOT NULL,
    satisfaction REAL NOT NULL CHECK (satisfaction BETWEEN 0 AND 1),
    PRIMARY KEY (round, person)
);
CREATE TABLE guest_devices (
    guest TEXT NOT NULL REFERENCES guests (id) ON DELETE CASCADE,
    device TEXT NOT NULL PRIMARY KEY
);
CREATE TABLE score_files (
    key TEXT NOT NULL PRIMARY KEY,
    data TEXT NOT NULL,
    label TEXT NOT NULL,
    content BLOB NOT NULL -- Parquet
);
CREATE TABLE community_names (
    data TEXT NOT NULL,
    community TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (data, community)
);
CREATE TABLE polls (
    id TEXT NOT NULL PRIMARY KEY,
    data TEXT, -- NULL unless a group's list was put to its members
    set_aside INTEGER NOT NULL -- whether their answers have stopped replacing the predictions
);
CREATE TABLE poll_invitations (
    poll TEXT NOT NULL PRIMARY KEY REFERENCES polls ON DELETE CASCADE,
    secret TEXT NOT NULL
);
CREATE TABLE poll_rounds (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    poll TEXT NOT NULL REFERENCES polls ON DELETE CASCADE,
    question TEXT NOT NULL,
    strategy TEXT NOT NULL,
    day TEXT NOT NULL,
    revealed INTEGER NOT NULL
);
CREATE TABLE options (
    round INTEGER NOT NULL REFERENCES poll_rounds ON DELETE CASCADE,
    position INTEGER NOT NULL,
    label TEXT NOT NULL,
    item TEXT, -- NULL for an option that was typed
    PRIMARY KEY (round, position)
);
CREATE TABLE voters (
    id TEXT NOT NULL PRIMARY KEY,
    poll TEXT NOT NULL REFERENCES polls ON DELETE CASCADE,
    name TEXT NOT NULL,
    person TEXT, -- the group's member whom this voter is, if any
    device TEXT
);
CREATE TABLE ballots (
    round INTEGER NOT NULL REFERENCES poll_rounds ON DELETE CASCADE,
    voter TEXT NOT NULL REFERENCES voters ON DELETE CASCADE,
    finished INTEGER NOT NULL,
    satisfaction REAL CHECK (satisfaction BETWEEN 0 AND 1), -- with the winner, once revealed
    PRIMARY KEY (round, voter)
);
CREATE TABLE votes (
    round INTEGER NOT NULL,
    voter TEXT NOT NULL,
    position INTEGER NOT NULL,
    stars INTEGER CHECK (stars BETWEEN 1 AND 5), -- NULL is a veto
    PRIMARY KEY (round, voter, position),
    FOREIGN KEY (round, voter) REFERENCES ballots ON DELETE CASCADE,
    FOREIGN KEY (round, position) REFERENCES options ON DELETE CASCADE
);
