"""The tables of a PostgreSQL log. `MIGRATIONS[n]` makes format n + 1. A released one is never changed."""

CHANNEL = "roundlog"
RELATIONS = frozenset(
    {"roundlog_format", "fights", "entries", "secrets", "snapshots", "seats", "events"}
    | {"campaigns", "campaign_entries", "summaries"}
)

# `body` is text because jsonb would rewrite the bytes that were hashed. Keys sort by bytes, as in SQLite.
_FORMAT_1 = r"""
CREATE TABLE roundlog_format (version integer NOT NULL);
INSERT INTO roundlog_format VALUES (1);

CREATE TABLE fights (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text COLLATE "C" NOT NULL UNIQUE,
    uid text COLLATE "C" NOT NULL UNIQUE,
    campaign text COLLATE "C" NOT NULL
);
CREATE INDEX fights_by_campaign ON fights (campaign);

CREATE TABLE entries (
    fight text COLLATE "C",
    seq bigint,
    body text NOT NULL,
    hash text NOT NULL,
    sender text COLLATE "C",
    command_id text COLLATE "C",
    PRIMARY KEY (fight, seq)
);
CREATE INDEX entries_by_command_id ON entries (sender, command_id, fight) WHERE command_id IS NOT NULL;

CREATE TABLE secrets (
    fight text COLLATE "C",
    commitment text COLLATE "C",
    secret text NOT NULL,
    PRIMARY KEY (fight, commitment)
);

CREATE TABLE snapshots (
    fight text COLLATE "C",
    version integer,
    seq bigint,
    hash text,
    body bytea,
    PRIMARY KEY (fight, version, seq)
);

CREATE TABLE seats (
    token_hash text COLLATE "C" PRIMARY KEY,
    campaign text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    role text NOT NULL,
    plays text NOT NULL,
    added text COLLATE "C" NOT NULL,
    revoked text
);

-- jsonb cannot hold U+0000, so the view shows U+FFFD for it. Escaped backslashes are respelt first,
-- lest one that happens to come before "u0000" be taken for it. OFFSET 0 parses each body only once.
CREATE VIEW events AS
SELECT fight, seq, (event.number - 1)::integer AS position, event.data ->> 'type' AS type, event.data,
    parsed.entry ->> 'at' AS at, parsed.entry ->> 'by' AS sender
FROM entries,
    LATERAL (
        SELECT replace(replace(body, '\\', '\u005c'), '\u0000', '\ufffd')::jsonb AS entry OFFSET 0
    ) AS parsed,
    jsonb_array_elements(parsed.entry -> 'events') WITH ORDINALITY AS event (data, number);

CREATE FUNCTION roundlog_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE EXCEPTION '% is append-only', TG_TABLE_NAME; END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON fights EXECUTE FUNCTION roundlog_refuse();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON entries EXECUTE FUNCTION roundlog_refuse();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON secrets EXECUTE FUNCTION roundlog_refuse();

CREATE FUNCTION roundlog_wake() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_LEVEL = 'ROW' THEN PERFORM pg_notify('roundlog', NEW.fight); ELSE NOTIFY roundlog; END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER wake AFTER INSERT ON entries FOR EACH ROW EXECUTE FUNCTION roundlog_wake();
CREATE TRIGGER wake AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON seats EXECUTE FUNCTION roundlog_wake();
"""

_FORMAT_2 = """
UPDATE roundlog_format SET version = 2;

CREATE TABLE campaigns (name text COLLATE "C" PRIMARY KEY, uid text COLLATE "C" NOT NULL UNIQUE);

CREATE TABLE campaign_entries (
    campaign text COLLATE "C",
    seq bigint,
    body text NOT NULL,
    hash text NOT NULL,
    PRIMARY KEY (campaign, seq)
);

CREATE TABLE summaries (
    fight text COLLATE "C",
    kind text COLLATE "C",
    hash text,
    body bytea,
    PRIMARY KEY (fight, kind)
);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON campaigns
    EXECUTE FUNCTION roundlog_refuse();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON campaign_entries
    EXECUTE FUNCTION roundlog_refuse();
CREATE TRIGGER wake AFTER INSERT ON campaign_entries EXECUTE FUNCTION roundlog_wake();

-- Whoever could read or write fights' entries can do the same with the new tables.
DO $$
DECLARE given record;
BEGIN
    FOR given IN
        SELECT grantee::regrole AS role, privilege_type AS what FROM pg_class, aclexplode(relacl)
        WHERE pg_class.oid = 'entries'::regclass AND grantee <> 0 AND privilege_type IN ('SELECT', 'INSERT')
    LOOP
        EXECUTE format('GRANT %s ON campaigns, campaign_entries, summaries TO %s', given.what, given.role);
        IF given.what = 'INSERT' THEN EXECUTE format('GRANT UPDATE ON summaries TO %s', given.role); END IF;
    END LOOP;
END $$;
"""

_FORMAT_3 = """
UPDATE roundlog_format SET version = 3;
"""

MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
