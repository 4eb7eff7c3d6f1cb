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
)

VERSION = len(MIGRATIONS)
