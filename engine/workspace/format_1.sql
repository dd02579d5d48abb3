-- Format 1. `data` is the key of the data set that a row belongs to, and `person` is the id of
-- a guest or of one of that data set's users.
CREATE TABLE uploads (
    key TEXT NOT NULL PRIMARY KEY,
    label TEXT NOT NULL,
    fingerprint TEXT NOT NULL
);
CREATE TABLE parts (
    upload TEXT NOT NULL REFERENCES uploads ON DELETE CASCADE,
    name TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (upload, name)
);
CREATE TABLE groups (
    id TEXT NOT NULL PRIMARY KEY,
    data TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (data, name)
);
CREATE TABLE members (
    group_id TEXT NOT NULL REFERENCES groups ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (group_id, person)
);
CREATE TABLE invitations (
    group_id TEXT NOT NULL PRIMARY KEY REFERENCES groups ON DELETE CASCADE,
    secret TEXT NOT NULL
);
CREATE TABLE guests (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    data TEXT NOT NULL,
    name TEXT NOT NULL,
    invited_to TEXT REFERENCES groups ON DELETE SET NULL
);
CREATE TABLE ratings (
    guest TEXT NOT NULL REFERENCES guests (id) ON DELETE CASCADE,
    item TEXT NOT NULL,
    rating REAL, -- NULL is "haven't seen it"
    PRIMARY KEY (guest, item)
);
CREATE TABLE edits (
    number INTEGER PRIMARY KEY,
    data TEXT NOT NULL,
    person TEXT NOT NULL,
    item TEXT NOT NULL,
    rating REAL -- NULL takes the rating away
);
CREATE TABLE rounds (
    number INTEGER PRIMARY KEY,
    data TEXT NOT NULL,
    item TEXT NOT NULL,
    day TEXT NOT NULL
);
CREATE TABLE attendance (
    round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (round, person)
);
