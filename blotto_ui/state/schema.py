"""The store's tables. Each script takes it up one version; a released script is never edited."""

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
)

VERSION = len(MIGRATIONS)
