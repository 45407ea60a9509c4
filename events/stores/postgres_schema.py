"""The tables of a PostgreSQL log. `MIGRATIONS[n]` makes format n + 1. A released one is never changed."""

from roundlog.events.stores.shared_schema import NUMBER_OLD_ENTRIES

CHANNEL = "SELECT 'roundlog_' || md5(current_schema())"  # each log in a database has its own
RELATIONS = frozenset(
    {"roundlog_format", "fights", "entries", "secrets", "snapshots", "seats", "events"}
    | {"campaigns", "campaign_entries", "summaries"}
    | {"changes", "directory", "erased", "host_key", "receipts", "retired_secrets"}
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

_FORMAT_3 = f"""
UPDATE roundlog_format SET version = 3;

ALTER TABLE campaign_entries ADD sender text COLLATE "C", ADD command_id text COLLATE "C";
CREATE INDEX campaign_entries_by_command_id ON campaign_entries (sender, command_id, campaign)
    WHERE command_id IS NOT NULL;
ALTER TABLE seats ADD person text COLLATE "C";
CREATE INDEX seats_by_campaign ON seats (campaign);

CREATE TABLE retired_secrets (
    fight text COLLATE "C",
    commitment text COLLATE "C",
    PRIMARY KEY (fight, commitment)
);

CREATE TABLE directory (
    id text COLLATE "C" PRIMARY KEY,
    title text NOT NULL,
    name text COLLATE "C",
    likeness text COLLATE "C" NOT NULL,
    created text COLLATE "C" NOT NULL
);
CREATE INDEX directory_by_likeness ON directory (likeness);

CREATE TABLE erased (id text COLLATE "C" PRIMARY KEY, uid text NOT NULL);
CREATE TABLE host_key (token_hash text NOT NULL);

CREATE TABLE receipts (
    id text COLLATE "C" PRIMARY KEY,
    campaign text COLLATE "C" NOT NULL,
    request text NOT NULL,
    answer bytea NOT NULL
);

CREATE TABLE changes (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    campaign text COLLATE "C" NOT NULL,
    position bigint,
    fight text COLLATE "C",
    seq bigint
);
CREATE INDEX changes_by_campaign ON changes (campaign, position);
{NUMBER_OLD_ENTRIES};

-- It runs as a transaction commits, under a lock that is held until the commit can be seen. So changes are
-- numbered in the order of their commits, and no reader can pass one that is still to land.
DROP FUNCTION roundlog_wake CASCADE;
CREATE FUNCTION roundlog_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE its_campaign text COLLATE "C" := ''; its_fight text; its_seq bigint;
BEGIN
    IF TG_TABLE_NAME = 'entries' THEN
        its_fight := NEW.fight;
        its_seq := NEW.seq;
        its_campaign := coalesce((SELECT campaign FROM fights WHERE id = NEW.fight), '');
    ELSIF TG_TABLE_NAME = 'campaign_entries' THEN
        its_seq := NEW.seq;
        its_campaign := NEW.campaign;
    ELSIF TG_TABLE_NAME = 'seats' AND TG_OP <> 'DELETE' THEN
        its_campaign := NEW.campaign;
    END IF;
    PERFORM pg_advisory_xact_lock('changes'::regclass::oid::bigint);
    INSERT INTO changes (campaign, position, fight, seq)
    SELECT its_campaign, CASE WHEN its_seq IS NOT NULL THEN coalesce(max(position), 0) + 1 END,
        its_fight, its_seq
    FROM changes WHERE campaign = its_campaign;
    PERFORM pg_notify('roundlog_' || md5(TG_TABLE_SCHEMA), '');
    RETURN NULL;
END $$;

DO $$
DECLARE name text; given record;
BEGIN
    FOREACH name IN ARRAY ARRAY['entries', 'campaign_entries', 'seats', 'host_key', 'erased'] LOOP
        EXECUTE format(
            'CREATE CONSTRAINT TRIGGER change AFTER %s ON %I INITIALLY DEFERRED'
            ' FOR EACH ROW EXECUTE FUNCTION roundlog_change()',
            CASE WHEN name = 'seats' THEN 'INSERT OR UPDATE OR DELETE' ELSE 'INSERT' END, name
        );
    END LOOP;
    FOR given IN
        SELECT grantee::regrole AS role, privilege_type AS what FROM pg_class, aclexplode(relacl)
        WHERE pg_class.oid = 'entries'::regclass AND grantee <> 0 AND privilege_type IN ('SELECT', 'INSERT')
    LOOP
        EXECUTE format(
            'GRANT %s ON changes, directory, receipts, retired_secrets TO %s', given.what, given.role
        );
        IF given.what = 'SELECT' THEN
            EXECUTE format('GRANT SELECT ON erased, host_key TO %s', given.role);
        END IF;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION roundlog_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' AND current_setting('roundlog.erasing', true) = 'on' THEN RETURN NULL; END IF;
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;
"""

MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
