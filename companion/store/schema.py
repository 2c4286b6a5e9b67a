"""The database's formats. Script N turns format N - 1 into format N; a released script is never edited."""

APPLICATION_ID = 0x44444943  # "DDIC"

MIGRATIONS = [
    """
    CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);

    CREATE TABLE rolls (
        seq INTEGER PRIMARY KEY,
        table_name TEXT NOT NULL,
        id TEXT NOT NULL,
        at TEXT NOT NULL,               -- as the driver gave it, or else when it arrived; empty if an import gave none
        source TEXT NOT NULL,
        dice TEXT NOT NULL,
        reading TEXT,                   -- the dice before a correction
        status TEXT NOT NULL,
        why TEXT,                       -- why it was not applied
        player TEXT,
        game TEXT,
        play INTEGER,
        simulated INTEGER NOT NULL,
        hidden INTEGER NOT NULL,        -- part of a secret answer that is not yet revealed
        thrown REAL,                    -- `at` in seconds since 1970
        place REAL NOT NULL,            -- orders the log: a live roll's arrival, an imported roll's own time
        imported INTEGER,               -- the import that brought it
        UNIQUE (table_name, id)
    );
    CREATE INDEX rolls_of_table ON rolls (table_name, seq) WHERE imported IS NULL;
    CREATE INDEX rolls_in_order ON rolls (place, seq, thrown);
    CREATE INDEX rolls_of_source ON rolls (source, place);
    CREATE INDEX rolls_of_player ON rolls (player, place) WHERE player IS NOT NULL;
    CREATE INDEX rolls_of_game ON rolls (game, place) WHERE game IS NOT NULL;
    CREATE INDEX hidden_rolls ON rolls (play) WHERE hidden;
    CREATE TABLE crops (roll INTEGER NOT NULL, die INTEGER NOT NULL, jpeg BLOB NOT NULL, PRIMARY KEY (roll, die));
    CREATE TABLE labels (               -- what the log can be filtered by
        facet TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (facet, value)
    ) WITHOUT ROWID;
    CREATE TABLE imports (
        number INTEGER PRIMARY KEY,
        after_seq INTEGER NOT NULL,     -- its rolls all come after this one
        digest TEXT                     -- of its rolls; NULL until the last is written
    );
    CREATE VIEW log AS SELECT * FROM rolls
        WHERE imported IS NULL OR imported NOT IN (SELECT number FROM imports WHERE digest IS NULL);

    CREATE TABLE plays (
        id INTEGER PRIMARY KEY,
        uid TEXT NOT NULL,              -- the same in every copy of the database, for other apps to know it by
        table_name TEXT NOT NULL,
        game TEXT NOT NULL,
        title TEXT NOT NULL,
        setup TEXT NOT NULL,
        started TEXT NOT NULL,
        content TEXT NOT NULL
    );
    CREATE INDEX plays_of_table ON plays (table_name);
    CREATE TABLE progress (
        play INTEGER PRIMARY KEY,
        is_open INTEGER NOT NULL,       -- on its table now, finished or not
        updated TEXT NOT NULL,
        details TEXT NOT NULL           -- seats, scores, result, and what can be redone
    );
    CREATE TABLE inputs (
        seq INTEGER PRIMARY KEY,
        play INTEGER NOT NULL,
        position INTEGER NOT NULL,
        body TEXT NOT NULL,
        roll TEXT,
        automatic INTEGER NOT NULL,     -- made by a bot or by the companion
        dropped INTEGER NOT NULL DEFAULT 0
    );
    CREATE UNIQUE INDEX inputs_of_play ON inputs (play, position) WHERE NOT dropped;
    CREATE TABLE snapshots (
        play INTEGER NOT NULL,
        position INTEGER NOT NULL,
        totals TEXT NOT NULL,
        of_table TEXT NOT NULL,
        state BLOB NOT NULL,
        PRIMARY KEY (play, position)
    );
    CREATE TABLE lines (
        seq INTEGER PRIMARY KEY,
        play INTEGER NOT NULL,
        position INTEGER,               -- how many inputs had been taken; NULL for the companion's own remarks
        text TEXT NOT NULL,
        spoken INTEGER NOT NULL,
        next_step TEXT,
        minigame TEXT,
        roll TEXT,
        seat INTEGER,                   -- the one seat that may read it
        struck INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX lines_of_play ON lines (play, seq);
    CREATE INDEX lines_by_position ON lines (play, position);
    """,
    """
    ALTER TABLE rolls ADD COLUMN kept TEXT; -- the dice that lay there unthrown; NULL if unknown
    ALTER TABLE rolls ADD COLUMN told TEXT DEFAULT ''; -- what events last said of it; NULL if nothing, '' if unknown

    CREATE INDEX rolls_of_play ON rolls (play, seq) WHERE play IS NOT NULL;
    ALTER TABLE inputs ADD COLUMN id INTEGER;       -- the `seq` of its first row, where this is a later one
    ALTER TABLE inputs ADD COLUMN struck_by TEXT;   -- the change that took it out of the game
    CREATE TABLE taps (table_name TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (table_name, id)) WITHOUT ROWID;
    CREATE TABLE changes (              -- each game's two stacks: to undo, and to redo
        seq INTEGER PRIMARY KEY,
        play INTEGER NOT NULL,
        is_undone INTEGER NOT NULL,
        made_at INTEGER NOT NULL,
        deed TEXT NOT NULL,
        patch TEXT NOT NULL
    );
    CREATE INDEX changes_of_play ON changes (play, is_undone, seq);
    INSERT INTO changes
        SELECT NULL, progress.play, 1, inputs.position,
            json_object('words', 'a move', 'seat', json_extract(body, '$.seat'), 'is_move', json('true')),
            json_object('inputs', json(redo.value))
        FROM progress, json_each(details, '$.redo') AS redo JOIN inputs ON seq = json_extract(redo.value, '$[0]')
        ORDER BY progress.play, redo.key;

    CREATE TABLE die_names (id TEXT PRIMARY KEY, name TEXT NOT NULL);
    """,
    """
    ALTER TABLE imports ADD COLUMN name TEXT;       -- of its file
    ALTER TABLE imports ADD COLUMN at TEXT;
    ALTER TABLE imports ADD COLUMN rolls INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE imports ADD COLUMN last_seq INTEGER; -- none of its rolls comes after this one
    ALTER TABLE imports ADD COLUMN continues INTEGER; -- the import whose sheet opens this one's
    ALTER TABLE imports ADD COLUMN faces BLOB;      -- to know its sheet again by
    UPDATE imports SET (rolls, last_seq) = (
        SELECT count(*), max(seq) FROM rolls WHERE imported = imports.number AND seq > imports.after_seq
        AND seq <= coalesce((SELECT min(after_seq) FROM imports AS later WHERE later.number > imports.number), 1 << 62)
    );
    -- A sheet's rolls are called sheet-DIGEST-ROW, so a sheet that had grown begins where the earlier one ends.
    CREATE TEMPORARY TABLE sheets AS
        SELECT number, rolls, CAST(substr(id, 28) AS INTEGER) AS last_row
        FROM imports JOIN rolls ON seq = last_seq WHERE instr(id, digest);
    UPDATE imports SET continues = (
        SELECT max(earlier.number) FROM sheets AS this JOIN sheets AS earlier
        ON earlier.number < this.number AND earlier.last_row = this.last_row - this.rolls
        WHERE this.number = imports.number
    );
    DROP TABLE sheets;
    -- No game's Undo may hold a roll that can be taken back.
    DELETE FROM changes WHERE NOT json_array_length(patch, '$.inputs') AND EXISTS (
        SELECT 1 FROM json_each(patch, '$.rolls') JOIN rolls ON rolls.seq = json_extract(value, '$.seq')
        WHERE imported IS NOT NULL
    );

    ALTER TABLE lines ADD COLUMN picture TEXT;      -- what the call shows, as JSON
    """,
]
