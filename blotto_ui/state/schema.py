"""The store's tables. Each script takes it up one version; a released script is never edited."""

import zlib

import msgspec

APPLICATION_ID = 0x426C6F74

MIGRATIONS = (
    """
    CREATE TABLE visitors (id TEXT PRIMARY KEY, seen REAL NOT NULL);
    CREATE INDEX visitors_by_age ON visitors (seen);
    CREATE TABLE documents (
        visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
        revision INTEGER NOT NULL,
        data BLOB NOT NULL,
        PRIMARY KEY (visitor, revision)
    );
    CREATE TABLE views (
        visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
        tab TEXT NOT NULL,
        stamp INTEGER NOT NULL,
        data BLOB NOT NULL,
        PRIMARY KEY (visitor, tab)
    );
    CREATE TABLE activities (
        visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
        name TEXT NOT NULL,
        title TEXT,
        status TEXT NOT NULL,
        note TEXT NOT NULL,
        runner TEXT,
        heartbeat REAL NOT NULL,
        stamp INTEGER NOT NULL,
        data BLOB,
        PRIMARY KEY (visitor, name)
    );
    CREATE TABLE openings (
        visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
        launch TEXT NOT NULL,
        PRIMARY KEY (visitor, launch)
    )
    """,
    """
    CREATE TABLE rooms (
        code TEXT PRIMARY KEY,
        owner TEXT REFERENCES visitors ON DELETE CASCADE,
        game BLOB NOT NULL,
        round INTEGER NOT NULL DEFAULT 1,
        stage TEXT NOT NULL DEFAULT 'open',
        hides_names INTEGER NOT NULL DEFAULT 0,
        address TEXT NOT NULL DEFAULT '',
        is_address_typed INTEGER NOT NULL DEFAULT 0,
        port INTEGER,
        revision INTEGER NOT NULL,
        expires REAL NOT NULL
    );
    CREATE TABLE room_hosts (
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
        PRIMARY KEY (visitor, room)
    );
    CREATE TABLE room_keys (
        key TEXT PRIMARY KEY,
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE
    );
    CREATE TABLE room_players (
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        number INTEGER NOT NULL,
        identity TEXT NOT NULL,
        kind TEXT NOT NULL,
        typed_name TEXT,
        name TEXT,
        name_key TEXT,
        is_renamed INTEGER NOT NULL DEFAULT 0,
        removed_in INTEGER,
        PRIMARY KEY (room, number),
        UNIQUE (room, identity),
        UNIQUE (room, name_key)
    );
    CREATE TABLE room_entries (
        room TEXT NOT NULL,
        player INTEGER NOT NULL,
        round INTEGER NOT NULL,
        strategy BLOB NOT NULL,
        PRIMARY KEY (room, player, round),
        FOREIGN KEY (room, player) REFERENCES room_players ON DELETE CASCADE
    )
    """,
    """
    UPDATE views SET data = labels_to_ids(data);
    ALTER TABLE visitors ADD COLUMN first_sample TEXT NOT NULL DEFAULT 'handout_2';
    ALTER TABLE documents ADD COLUMN step_before INTEGER;
    CREATE TABLE ended_activities (
        visitor TEXT NOT NULL,
        revision INTEGER NOT NULL,
        name TEXT NOT NULL,
        title TEXT,
        data BLOB,
        PRIMARY KEY (visitor, revision),
        FOREIGN KEY (visitor, revision) REFERENCES documents ON DELETE CASCADE
    );
    CREATE TABLE damaged_rows (
        visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
        stamp INTEGER NOT NULL,
        title TEXT NOT NULL,
        data BLOB,
        is_reported INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (visitor, stamp)
    )
    """,
)

VERSION = len(MIGRATIONS)

_HELD_LABELS = (
    "check dynamics-model equilibrium-task evolve-charts evolve-view kit match-view matchup-order "
    "measure objective parents play-view presented-view rank-by room-view tournament-view trend "
    "workings"
)


def labels_to_ids(data: bytes) -> bytes:
    """Before version 3, a view held the labels of the chosen buttons: "One run" is now one-run."""
    try:
        view = msgspec.msgpack.decode(zlib.decompress(data))
        choices = view["choices"]
        for name in choices.keys() & _HELD_LABELS.split():
            choices[name] = choices[name].lower().replace(" ", "-")
        if "Show later steps too" in choices:
            choices["later-steps"] = choices.pop("Show later steps too")
    except (zlib.error, msgspec.MsgspecError, LookupError, TypeError, AttributeError):
        return data  # A damaged view is passed over when it is read.
    return zlib.compress(msgspec.msgpack.encode(view), 1)
