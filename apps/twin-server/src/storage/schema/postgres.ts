import { PARTITION_COUNT } from '../contract/partitions.ts';

// Advisory locks are keyed by the table `commits` and a number: a record's slot, this one, or a commit's.
export const COMMITTING_LOCK = 1000;
export const LOCK_SPACE = `'commits'::regclass::oid::int`;
const commitLock = (seq: string): string => `${LOCK_SPACE}, (-1 - ${seq} % 2000000000)::int`;
export const COMMITS_PER_READ = 256;

const TEXT = 'TEXT COLLATE "C"';
const EVERY_PARTITION = `SELECT generate_series(0, ${PARTITION_COUNT - 1})`;

/** `part` is a record's partition, and `seq` or `version` the number of a commit. Values and changes are JSON. */
const TABLES = [
  // The free space lets a reading update its row without touching the index.
  `CREATE TABLE states (collection ${TEXT}, key ${TEXT}, part SMALLINT, version BIGINT NOT NULL,
     value TEXT NOT NULL, PRIMARY KEY (collection, key, part)) WITH (fillfactor = 75)`,
  `CREATE TABLE terms (name ${TEXT}, term ${TEXT}, key ${TEXT}, part SMALLINT,
     PRIMARY KEY (name, term, key, part))`,
  'CREATE TABLE built_indexes (name TEXT PRIMARY KEY)',
  // A row holds what one commit did to one record: its value before, and `count` changes joined by commas.
  `CREATE TABLE changes (part SMALLINT NOT NULL, seq BIGINT NOT NULL, ordinal INTEGER NOT NULL,
     at BIGINT NOT NULL, count INTEGER NOT NULL, for_all BOOLEAN NOT NULL, for_trail BOOLEAN NOT NULL,
     collection ${TEXT} NOT NULL, key ${TEXT} NOT NULL, before TEXT NOT NULL, body TEXT NOT NULL)`,
  'CREATE INDEX changes_by_partition ON changes (part, seq)',
  'CREATE INDEX changes_for_all ON changes (seq) WHERE for_all',
  // `parts` has a bit, in hex, for each partition with frequent changes.
  `CREATE TABLE commits (seq BIGINT PRIMARY KEY, ticket TEXT NOT NULL, for_all BOOLEAN NOT NULL,
     parts TEXT NOT NULL)`,
  'CREATE SEQUENCE commit_numbers',
  // How far a partition's changes have been filed in `trails`, and dropped before a consumer read them.
  `CREATE TABLE filings (part SMALLINT PRIMARY KEY, filed BIGINT NOT NULL DEFAULT 0,
     dropped BIGINT NOT NULL DEFAULT 0)`,
  `INSERT INTO filings (part) ${EVERY_PARTITION}`,
];

const CLUSTER_TABLES = [
  `CREATE TABLE servers (epoch BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name TEXT NOT NULL,
     beats BIGINT NOT NULL DEFAULT 0, seen TIMESTAMPTZ NOT NULL DEFAULT now())`,
  'CREATE TABLE leases (part SMALLINT PRIMARY KEY, epoch BIGINT REFERENCES servers ON DELETE SET NULL)',
  `INSERT INTO leases (part) ${EVERY_PARTITION}`,
];

// Null if the caller's last commit is no longer there. Citus shows a commit on its coordinator a moment
// before it does on the workers, so the function waits for the lock that each one holds until then.
const COMMITS_AFTER = `
  CREATE FUNCTION commits_after(last BIGINT, last_ticket TEXT, known BIGINT[]) RETURNS JSON LANGUAGE plpgsql AS $$
  BEGIN
    IF NOT EXISTS (SELECT FROM commits WHERE seq = last AND ticket = last_ticket) THEN RETURN NULL; END IF;
    RETURN (
      SELECT coalesce(json_agg(json_build_array(seq, ticket, for_all, parts) ORDER BY seq), '[]')
      FROM (SELECT * FROM commits WHERE seq > last AND seq <> ALL (known) ORDER BY seq LIMIT ${COMMITS_PER_READ}) AS next
      WHERE pg_advisory_xact_lock_shared(${commitLock('seq')}) IS NOT NULL);
  END $$`;

// One statement takes the locks and commits, so a paused server can never hold them. Lists of JSON come
// as lines of one text, which spares quoting them. postgres/request.ts builds the arguments.
const COMMIT_BATCH = `
  CREATE FUNCTION commit_batch(
    last BIGINT, last_ticket TEXT, known BIGINT[], new_ticket TEXT, moment BIGINT, wakes TEXT, frequent_parts TEXT,
    owner BIGINT, fenced SMALLINT[], slots INTEGER[], exclusive_slots INTEGER[],
    read_collections TEXT[], read_keys TEXT[], read_parts SMALLINT[], read_versions BIGINT[],
    collections TEXT[], keys TEXT[], parts SMALLINT[], counts INTEGER[], are_for_all BOOLEAN[],
    are_for_trail BOOLEAN[], logs INTEGER[], before_lines TEXT, body_lines TEXT, after_lines TEXT,
    term_names TEXT[], term_texts TEXT[], term_keys TEXT[], term_parts SMALLINT[], terms_added BOOLEAN[]
  ) RETURNS JSON LANGUAGE plpgsql AS $$
  DECLARE
    befores TEXT[] := string_to_array(before_lines, E'\\n');
    afters TEXT[] := string_to_array(after_lines, E'\\n');
    expected BIGINT := cardinality(array_remove(read_versions, 0));
    lengths BIGINT[] := '{}';
    present BIGINT; matching BIGINT; number BIGINT; log_index INTEGER; log_collection TEXT; log_key TEXT;
  BEGIN
    IF NOT EXISTS (SELECT FROM commits WHERE seq = last AND ticket = last_ticket) THEN RETURN '{}'; END IF;
    PERFORM CASE WHEN slot = ANY (exclusive_slots) THEN pg_advisory_xact_lock(${LOCK_SPACE}, slot)
      ELSE pg_advisory_xact_lock_shared(${LOCK_SPACE}, slot) END FROM unnest(slots) AS slot;

    IF cardinality(fenced) > 0 THEN
      -- Whoever takes a lease away locks this row first, and so waits for the commit.
      PERFORM FROM twinseal_data.servers WHERE epoch = owner FOR KEY SHARE;
      IF (SELECT count(*) FROM twinseal_data.leases WHERE part = ANY (fenced) AND epoch = owner) < cardinality(fenced)
      THEN RETURN json_build_object('isFencedOff', true, 'commits', commits_after(last, last_ticket, known)); END IF;
    END IF;

    SELECT count(*), count(*) FILTER (WHERE states.version = seen.version) INTO present, matching
    FROM unnest(read_collections, read_keys, read_parts, read_versions) AS seen (collection, key, part, version)
    JOIN states USING (collection, key, part);
    IF present <> expected OR matching <> expected THEN
      RETURN json_build_object('commits', commits_after(last, last_ticket, known), 'versions', (
        SELECT coalesce(json_object_agg(ordinality, version), '{}')
        FROM unnest(read_collections, read_keys, read_parts) WITH ORDINALITY AS seen (collection, key, part)
        JOIN states USING (collection, key, part)));
    END IF;
    IF cardinality(keys) = 0 THEN RETURN json_build_object('commits', commits_after(last, last_ticket, known)); END IF;

    -- Appends to a log never conflict: their numbers are given here.
    FOREACH log_index IN ARRAY logs LOOP
      log_collection := collections[log_index];
      log_key := keys[log_index];
      SELECT coalesce(max(value::bigint), 0) INTO number FROM states WHERE collection = log_collection AND key = log_key;
      befores[log_index] := coalesce(nullif(number, 0)::text, 'null');
      afters[log_index] := number + counts[log_index];
      lengths := lengths || number;
    END LOOP;

    PERFORM pg_advisory_xact_lock_shared(${LOCK_SPACE}, ${COMMITTING_LOCK});
    number := nextval('commit_numbers');
    PERFORM pg_advisory_xact_lock(${commitLock('number')});
    INSERT INTO states (collection, key, part, version, value)
    SELECT collection, key, part, number, value
    FROM unnest(collections, keys, parts, afters) AS written (collection, key, part, value) WHERE value <> 'null'
    ON CONFLICT (collection, key, part) DO UPDATE SET version = excluded.version, value = excluded.value;
    IF 'null' = ANY (afters) THEN
      DELETE FROM states USING unnest(collections, keys, parts, afters) AS written (collection, key, part, value)
      WHERE (states.collection, states.key, states.part) = (written.collection, written.key, written.part)
      AND written.value = 'null';
    END IF;
    IF false = ANY (terms_added) THEN
      DELETE FROM terms USING unnest(term_names, term_texts, term_keys, term_parts, terms_added) AS edit (name, term, key, part, added)
      WHERE (terms.name, terms.term, terms.key, terms.part) = (edit.name, edit.term, edit.key, edit.part) AND NOT added;
    END IF;
    IF true = ANY (terms_added) THEN
      INSERT INTO terms (name, term, key, part) SELECT name, term, key, part
      FROM unnest(term_names, term_texts, term_keys, term_parts, terms_added) AS edit (name, term, key, part, added)
      WHERE added ON CONFLICT DO NOTHING;
    END IF;
    INSERT INTO changes (part, seq, ordinal, at, count, for_all, for_trail, collection, key, before, body)
    SELECT part, number, ordinality, moment, count, for_all, for_trail, collection, key, before, body
    FROM unnest(parts, counts, are_for_all, are_for_trail, collections, keys, befores, string_to_array(body_lines, E'\\n'))
    WITH ORDINALITY AS written (part, count, for_all, for_trail, collection, key, before, body);
    INSERT INTO commits VALUES (number, new_ticket, true = ANY (are_for_all), frequent_parts);
    IF wakes IS NOT NULL THEN PERFORM pg_notify(current_schema(), wakes); END IF;
    RETURN json_build_object('seq', number, 'logLengths', lengths, 'commits', commits_after(last, last_ticket, known));
  END $$`;

const time = (field: string): string => `to_timestamp((record ->> '${field}')::float8 / 1000)`;

/** For operators; docs/scaling.md describes them. JSONB takes no NUL and no lone surrogate, so those are replaced. */
const VIEWS = [
  String.raw`CREATE VIEW things AS
    SELECT key AS thing_id, record #>> '{thing,policyId}' AS policy_id, (record ->> 'revision')::bigint AS revision,
      ${time('created')} AS created, ${time('modified')} AS modified, ${time('lastSeen')} AS last_seen,
      record -> 'thing' AS thing
    FROM states, CAST(regexp_replace(replace(value, '\\', '\u005c'), '\\u(0000|d[89a-f]..)', '\\ufffd', 'g') AS jsonb) AS record
    WHERE collection = 'things' AND record -> 'thing' <> 'null'`,
  `CREATE VIEW latest_values AS
    SELECT thing_id, feature.key AS feature, property.key AS property, property.value,
      CASE jsonb_typeof(property.value) WHEN 'number' THEN property.value::numeric END AS number, modified, last_seen
    FROM things,
      jsonb_each(CASE jsonb_typeof(thing -> 'features') WHEN 'object' THEN thing -> 'features' END) AS feature,
      jsonb_each(CASE jsonb_typeof(feature.value -> 'properties') WHEN 'object' THEN feature.value -> 'properties' END) AS property`,
];

/** PostgreSQL becomes the system of record. postgres/conversion.ts then empties the journal into it. */
export function systemOfRecord(isVault: boolean): string[] {
  return [
    'DROP FUNCTION IF EXISTS append',
    'DROP TABLE IF EXISTS servers',
    ...TABLES,
    ...(isVault ? [] : [...CLUSTER_TABLES, ...VIEWS]),
    COMMITS_AFTER,
    COMMIT_BATCH,
  ];
}
