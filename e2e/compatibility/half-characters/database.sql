--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: twinseal_data; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA twinseal_data;


--
-- Name: twinseal_vault; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA twinseal_vault;


--
-- Name: append(bigint, bigint, text, integer[], integer[]); Type: FUNCTION; Schema: twinseal_data; Owner: -
--

CREATE FUNCTION twinseal_data.append(base bigint, moment bigint, changes text, writes integer[], reads integer[]) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
   DECLARE head BIGINT;
   BEGIN
     PERFORM pg_advisory_xact_lock('journal'::regclass::oid::bigint);
     SELECT coalesce(max(seq), 0) INTO head FROM journal;
     IF head <> base AND (
       NOT EXISTS (SELECT 1 FROM journal WHERE seq = base + 1) OR
       EXISTS (SELECT unnest(written) FROM journal WHERE seq > base INTERSECT SELECT unnest(reads))
     ) THEN RETURN NULL; END IF;
     INSERT INTO journal (seq, at, body, written) VALUES (head + 1, moment, changes, writes);
     PERFORM pg_notify(current_schema(), '');
     RETURN head + 1;
   END $$;


--
-- Name: append(bigint, bigint, text, integer[], integer[]); Type: FUNCTION; Schema: twinseal_vault; Owner: -
--

CREATE FUNCTION twinseal_vault.append(base bigint, moment bigint, changes text, writes integer[], reads integer[]) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
   DECLARE head BIGINT;
   BEGIN
     PERFORM pg_advisory_xact_lock('journal'::regclass::oid::bigint);
     SELECT coalesce(max(seq), 0) INTO head FROM journal;
     IF head <> base AND (
       NOT EXISTS (SELECT 1 FROM journal WHERE seq = base + 1) OR
       EXISTS (SELECT unnest(written) FROM journal WHERE seq > base INTERSECT SELECT unnest(reads))
     ) THEN RETURN NULL; END IF;
     INSERT INTO journal (seq, at, body, written) VALUES (head + 1, moment, changes, writes);
     PERFORM pg_notify(current_schema(), '');
     RETURN head + 1;
   END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: checkpoint; Type: TABLE; Schema: twinseal_data; Owner: -
--

CREATE TABLE twinseal_data.checkpoint (
    seq bigint NOT NULL
);


--
-- Name: history; Type: TABLE; Schema: twinseal_data; Owner: -
--

CREATE TABLE twinseal_data.history (
    thing text NOT NULL COLLATE pg_catalog."C",
    series text NOT NULL COLLATE pg_catalog."C",
    part bigint NOT NULL,
    first_at bigint NOT NULL,
    last_at bigint NOT NULL,
    points integer NOT NULL,
    body bytea NOT NULL
);


--
-- Name: history_marks; Type: TABLE; Schema: twinseal_data; Owner: -
--

CREATE TABLE twinseal_data.history_marks (
    thing text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL
);


--
-- Name: journal; Type: TABLE; Schema: twinseal_data; Owner: -
--

CREATE TABLE twinseal_data.journal (
    seq bigint NOT NULL,
    at bigint NOT NULL,
    body text NOT NULL,
    written integer[] DEFAULT '{}'::integer[] NOT NULL
);
ALTER TABLE ONLY twinseal_data.journal ALTER COLUMN body SET STORAGE EXTERNAL;


--
-- Name: migrations; Type: TABLE; Schema: twinseal_data; Owner: -
--

CREATE TABLE twinseal_data.migrations (
    version integer NOT NULL
);


--
-- Name: records; Type: TABLE; Schema: twinseal_data; Owner: -
--

CREATE TABLE twinseal_data.records (
    collection text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    value text
);


--
-- Name: servers; Type: TABLE; Schema: twinseal_data; Owner: -
--

CREATE TABLE twinseal_data.servers (
    id text NOT NULL,
    seen timestamp with time zone NOT NULL
);


--
-- Name: trails; Type: TABLE; Schema: twinseal_data; Owner: -
--

CREATE TABLE twinseal_data.trails (
    collection text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    first_at bigint NOT NULL,
    last_at bigint NOT NULL,
    body bytea NOT NULL
);


--
-- Name: checkpoint; Type: TABLE; Schema: twinseal_vault; Owner: -
--

CREATE TABLE twinseal_vault.checkpoint (
    seq bigint NOT NULL
);


--
-- Name: history; Type: TABLE; Schema: twinseal_vault; Owner: -
--

CREATE TABLE twinseal_vault.history (
    thing text NOT NULL COLLATE pg_catalog."C",
    series text NOT NULL COLLATE pg_catalog."C",
    part bigint NOT NULL,
    first_at bigint NOT NULL,
    last_at bigint NOT NULL,
    points integer NOT NULL,
    body bytea NOT NULL
);


--
-- Name: history_marks; Type: TABLE; Schema: twinseal_vault; Owner: -
--

CREATE TABLE twinseal_vault.history_marks (
    thing text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL
);


--
-- Name: journal; Type: TABLE; Schema: twinseal_vault; Owner: -
--

CREATE TABLE twinseal_vault.journal (
    seq bigint NOT NULL,
    at bigint NOT NULL,
    body text NOT NULL,
    written integer[] DEFAULT '{}'::integer[] NOT NULL
);
ALTER TABLE ONLY twinseal_vault.journal ALTER COLUMN body SET STORAGE EXTERNAL;


--
-- Name: migrations; Type: TABLE; Schema: twinseal_vault; Owner: -
--

CREATE TABLE twinseal_vault.migrations (
    version integer NOT NULL
);


--
-- Name: records; Type: TABLE; Schema: twinseal_vault; Owner: -
--

CREATE TABLE twinseal_vault.records (
    collection text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    value text
);


--
-- Name: servers; Type: TABLE; Schema: twinseal_vault; Owner: -
--

CREATE TABLE twinseal_vault.servers (
    id text NOT NULL,
    seen timestamp with time zone NOT NULL
);


--
-- Name: trails; Type: TABLE; Schema: twinseal_vault; Owner: -
--

CREATE TABLE twinseal_vault.trails (
    collection text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    first_at bigint NOT NULL,
    last_at bigint NOT NULL,
    body bytea NOT NULL
);


--
-- Data for Name: checkpoint; Type: TABLE DATA; Schema: twinseal_data; Owner: -
--

INSERT INTO twinseal_data.checkpoint VALUES (0);


--
-- Data for Name: history; Type: TABLE DATA; Schema: twinseal_data; Owner: -
--



--
-- Data for Name: history_marks; Type: TABLE DATA; Schema: twinseal_data; Owner: -
--



--
-- Data for Name: journal; Type: TABLE DATA; Schema: twinseal_data; Owner: -
--

INSERT INTO twinseal_data.journal VALUES (1, 1798524206931, '["rosters","current",["my8aviy3-57aeefa48ebe"]]', '{-1135071519}');
INSERT INTO twinseal_data.journal VALUES (2, 1798524207674, '["policies","p:x\ud83d",{"op":"set","at":1798524207674,"policy":{"policyId":"p:x\ud83d","imports":{},"entries":{"DEFAULT":{"subjects":{"local:admin":{"type":"generated"}},"resources":{"thing:/":{"grant":["READ","WRITE"],"revoke":[]},"policy:/":{"grant":["READ","WRITE"],"revoke":[]},"message:/":{"grant":["READ","WRITE"],"revoke":[]}},"importable":"implicit"},"operators":{"subjects":{"role:admin":{"type":"role"},"role:operator":{"type":"role"}},"resources":{"thing:/":{"grant":["READ","WRITE"],"revoke":[]},"policy:/":{"grant":["READ","WRITE"],"revoke":[]},"message:/":{"grant":["READ","WRITE"],"revoke":[]}},"importable":"implicit"},"viewers":{"subjects":{"role:viewer":{"type":"role"}},"resources":{"thing:/":{"grant":["READ"],"revoke":[]},"message:/":{"grant":["READ"],"revoke":[]}},"importable":"implicit"},"device":{"subjects":{"device:p:x\ud83d":{"type":"device"}},"resources":{"thing:/features":{"grant":["WRITE"],"revoke":[]}},"importable":"implicit"}}}}]
["things","p:x\ud83d",{"op":"create","at":1798524207674,"cause":{"subject":"local:admin"},"thing":{"thingId":"p:x\ud83d","policyId":"p:x\ud83d","attributes":{"n":"cut \ud83d"}}}]', '{505173685,-126956564}');
INSERT INTO twinseal_data.journal VALUES (3, 1798524207708, '["policies","p:x\ud83e",{"op":"set","at":1798524207708,"policy":{"policyId":"p:x\ud83e","imports":{},"entries":{"DEFAULT":{"subjects":{"local:admin":{"type":"generated"}},"resources":{"thing:/":{"grant":["READ","WRITE"],"revoke":[]},"policy:/":{"grant":["READ","WRITE"],"revoke":[]},"message:/":{"grant":["READ","WRITE"],"revoke":[]}},"importable":"implicit"},"operators":{"subjects":{"role:admin":{"type":"role"},"role:operator":{"type":"role"}},"resources":{"thing:/":{"grant":["READ","WRITE"],"revoke":[]},"policy:/":{"grant":["READ","WRITE"],"revoke":[]},"message:/":{"grant":["READ","WRITE"],"revoke":[]}},"importable":"implicit"},"viewers":{"subjects":{"role:viewer":{"type":"role"}},"resources":{"thing:/":{"grant":["READ"],"revoke":[]},"message:/":{"grant":["READ"],"revoke":[]}},"importable":"implicit"},"device":{"subjects":{"device:p:x\ud83e":{"type":"device"}},"resources":{"thing:/features":{"grant":["WRITE"],"revoke":[]}},"importable":"implicit"}}}}]
["things","p:x\ud83e",{"op":"create","at":1798524207708,"cause":{"subject":"local:admin"},"thing":{"thingId":"p:x\ud83e","policyId":"p:x\ud83e","attributes":{"n":"cut \ud83d"}}}]', '{454840828,-76623707}');
INSERT INTO twinseal_data.journal VALUES (4, 1798524207768, '["policies","p:y\ud83d",{"op":"set","at":1798524207768,"policy":{"policyId":"p:y\ud83d","imports":{},"entries":{"DEFAULT":{"subjects":{"local:admin":{"type":"generated"}},"resources":{"thing:/":{"grant":["READ","WRITE"],"revoke":[]},"policy:/":{"grant":["READ","WRITE"],"revoke":[]},"message:/":{"grant":["READ","WRITE"],"revoke":[]}},"importable":"implicit"},"operators":{"subjects":{"role:admin":{"type":"role"},"role:operator":{"type":"role"}},"resources":{"thing:/":{"grant":["READ","WRITE"],"revoke":[]},"policy:/":{"grant":["READ","WRITE"],"revoke":[]},"message:/":{"grant":["READ","WRITE"],"revoke":[]}},"importable":"implicit"},"viewers":{"subjects":{"role:viewer":{"type":"role"}},"resources":{"thing:/":{"grant":["READ"],"revoke":[]},"message:/":{"grant":["READ"],"revoke":[]}},"importable":"implicit"},"device":{"subjects":{"device:p:y\ud83d":{"type":"device"}},"resources":{"thing:/features":{"grant":["WRITE"],"revoke":[]}},"importable":"implicit"}}}}]
["things","p:y\ud83d",{"op":"create","at":1798524207768,"cause":{"subject":"local:admin"},"thing":{"thingId":"p:y\ud83d","policyId":"p:y\ud83d","attributes":{"n":"cut \ud83d"}}}]', '{438210304,-59993183}');
INSERT INTO twinseal_data.journal VALUES (5, 1798524207801, '["policies","p:z",{"op":"set","at":1798524207801,"policy":{"policyId":"p:z","imports":{},"entries":{"DEFAULT":{"subjects":{"local:admin":{"type":"generated"}},"resources":{"thing:/":{"grant":["READ","WRITE"],"revoke":[]},"policy:/":{"grant":["READ","WRITE"],"revoke":[]},"message:/":{"grant":["READ","WRITE"],"revoke":[]}},"importable":"implicit"},"operators":{"subjects":{"role:admin":{"type":"role"},"role:operator":{"type":"role"}},"resources":{"thing:/":{"grant":["READ","WRITE"],"revoke":[]},"policy:/":{"grant":["READ","WRITE"],"revoke":[]},"message:/":{"grant":["READ","WRITE"],"revoke":[]}},"importable":"implicit"},"viewers":{"subjects":{"role:viewer":{"type":"role"}},"resources":{"thing:/":{"grant":["READ"],"revoke":[]},"message:/":{"grant":["READ"],"revoke":[]}},"importable":"implicit"},"device":{"subjects":{"device:p:z":{"type":"device"}},"resources":{"thing:/features":{"grant":["WRITE"],"revoke":[]}},"importable":"implicit"}}}}]
["things","p:z",{"op":"create","at":1798524207801,"cause":{"subject":"local:admin"},"thing":{"thingId":"p:z","policyId":"p:z","attributes":{"n":"cut \ud83d"}}}]', '{259803268,-149881677}');
INSERT INTO twinseal_data.journal VALUES (6, 1798524207855, '["rosters","current",[]]', '{-1135071519}');


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: twinseal_data; Owner: -
--

INSERT INTO twinseal_data.migrations VALUES (1);


--
-- Data for Name: records; Type: TABLE DATA; Schema: twinseal_data; Owner: -
--



--
-- Data for Name: servers; Type: TABLE DATA; Schema: twinseal_data; Owner: -
--



--
-- Data for Name: trails; Type: TABLE DATA; Schema: twinseal_data; Owner: -
--



--
-- Data for Name: checkpoint; Type: TABLE DATA; Schema: twinseal_vault; Owner: -
--

INSERT INTO twinseal_vault.checkpoint VALUES (0);


--
-- Data for Name: history; Type: TABLE DATA; Schema: twinseal_vault; Owner: -
--



--
-- Data for Name: history_marks; Type: TABLE DATA; Schema: twinseal_vault; Owner: -
--



--
-- Data for Name: journal; Type: TABLE DATA; Schema: twinseal_vault; Owner: -
--

INSERT INTO twinseal_vault.journal VALUES (1, 1798524206365, '["users","admin",{"id":"5aba7a78-874b-4d24-b9a8-c3b81ece6398","name":"admin","role":"admin","wholeFleet":true,"password":{"scheme":"scrypt","cost":{"N":32768,"r":8,"p":1},"salt":"olW9DmllZ6yu8C+ClJXf7Q==","hash":"jwPdELESLoLX3m4JL3KMrJw09y7ehEGQI66zTgXHOzM="},"createdAt":1798524206365}]
["log:audit","all",{"actor":"server","action":"user.create","target":"admin","detail":{"role":"admin","wholeFleet":true}}]', '{80888331,-376368216}');
INSERT INTO twinseal_vault.journal VALUES (2, 1798524206599, '["keyring","keyring",{"format":1,"fingerprint":"3bb4c728","changedAt":1798524206599,"generations":["lD4HU84vzkgDu9i4jojKhVjfZbEo_vV0N4iQL_P7qCqGDAfEGHNYzacuYqtunjrffg4BozQEiqbZnMTG"]}]', '{1648919592}');
INSERT INTO twinseal_vault.journal VALUES (3, 1798524207681, '["log:audit","all",{"actor":"local:admin","action":"device.register","thingId":"p:x\ud83d"}]
["devices","p:x\ud83d",{"thingId":"p:x\ud83d","suite":"ascon-aead128","simulated":false,"owner":"local:admin","keyHolders":["local:admin","role:admin"],"formerHandles":[],"handle":"f750c0de6b6ba6d6","issuedAt":1798524207679,"key":{"version":1,"wrapped":"0.gP-zBwAAyWUP_NZ-KwBvIORq-_UoeFdTYyukqH6bbGG7gBfjIy3K8MfIJWM","since":1798524207679},"password":"0.9Ej0TeRQoSEZqjIaxksBXP00IazjXi4FwyUNhODKV7MTNdO9oqn-KNlqYKdcxw"}]', '{-376368216,-1111845856}');
INSERT INTO twinseal_vault.journal VALUES (4, 1798524207722, '["log:audit","all",{"actor":"local:admin","action":"device.register","thingId":"p:x\ud83e"}]
["devices","p:x\ud83e",{"thingId":"p:x\ud83e","suite":"ascon-aead128","simulated":false,"owner":"local:admin","keyHolders":["local:admin","role:admin"],"formerHandles":[],"handle":"2d48023adb8e1c7c","issuedAt":1798524207720,"key":{"version":1,"wrapped":"0.SkhayOwT0AsFpSNhBGBoRHaZ4oqRR6KQrEM67eZCuxtTBwYWW6T1whofGgU","since":1798524207720},"password":"0.otZAQnYlTuyAvufD_-HHDzzQmQ0vn1XgStH8-0SsjI3S8iHscmX8t-A3-ISxCg"}]', '{-376368216,-1061512999}');
INSERT INTO twinseal_vault.journal VALUES (5, 1798524207779, '["log:audit","all",{"actor":"local:admin","action":"device.register","thingId":"p:y\ud83d"}]
["devices","p:y\ud83d",{"thingId":"p:y\ud83d","suite":"ascon-aead128","simulated":false,"owner":"local:admin","keyHolders":["local:admin","role:admin"],"formerHandles":[],"handle":"ad6b43dfc1a2d226","issuedAt":1798524207778,"key":{"version":1,"wrapped":"0.rLkDmF_3oUbVwAFhuxMBcG0ZgxwZ9Oq2G8oQsgAYxtoOxpxuDe-vloi5He4","since":1798524207778},"password":"0.PFQQTj9mevQYgmIhoTql4jDrGZ-FNsV6jZ2ky9S54ixK6YXOeI_Ej1snHCYOrA"}]', '{-376368216,-1044882475}');
INSERT INTO twinseal_vault.journal VALUES (6, 1798524207808, '["log:audit","all",{"actor":"local:admin","action":"device.register","thingId":"p:z"}]
["devices","p:z",{"thingId":"p:z","suite":"ascon-aead128","simulated":false,"owner":"local:admin","keyHolders":["local:admin","role:admin"],"formerHandles":[],"handle":"1bade46ea8a55593","issuedAt":1798524207807,"key":{"version":1,"wrapped":"0.n85wfqCI2-mJVwybRhXiwAjVBUtCA2HZHq4MynPdRZyUhroCM-Wr_bsvrks","since":1798524207807},"password":"0.aILwGtY4FymdMLwPJTf4Lkp9vv7LePqDYmnJHOd1D1aqLcmGhyGfSF-15Xur5A"}]', '{-376368216,1355871287}');


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: twinseal_vault; Owner: -
--

INSERT INTO twinseal_vault.migrations VALUES (1);


--
-- Data for Name: records; Type: TABLE DATA; Schema: twinseal_vault; Owner: -
--



--
-- Data for Name: servers; Type: TABLE DATA; Schema: twinseal_vault; Owner: -
--



--
-- Data for Name: trails; Type: TABLE DATA; Schema: twinseal_vault; Owner: -
--



--
-- Name: history_marks history_marks_pkey; Type: CONSTRAINT; Schema: twinseal_data; Owner: -
--

ALTER TABLE ONLY twinseal_data.history_marks
    ADD CONSTRAINT history_marks_pkey PRIMARY KEY (thing);


--
-- Name: history history_pkey; Type: CONSTRAINT; Schema: twinseal_data; Owner: -
--

ALTER TABLE ONLY twinseal_data.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (thing, series, part);


--
-- Name: journal journal_pkey; Type: CONSTRAINT; Schema: twinseal_data; Owner: -
--

ALTER TABLE ONLY twinseal_data.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (seq);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: twinseal_data; Owner: -
--

ALTER TABLE ONLY twinseal_data.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


--
-- Name: records records_pkey; Type: CONSTRAINT; Schema: twinseal_data; Owner: -
--

ALTER TABLE ONLY twinseal_data.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (collection, key);


--
-- Name: servers servers_pkey; Type: CONSTRAINT; Schema: twinseal_data; Owner: -
--

ALTER TABLE ONLY twinseal_data.servers
    ADD CONSTRAINT servers_pkey PRIMARY KEY (id);


--
-- Name: trails trails_pkey; Type: CONSTRAINT; Schema: twinseal_data; Owner: -
--

ALTER TABLE ONLY twinseal_data.trails
    ADD CONSTRAINT trails_pkey PRIMARY KEY (collection, key, seq);


--
-- Name: history_marks history_marks_pkey; Type: CONSTRAINT; Schema: twinseal_vault; Owner: -
--

ALTER TABLE ONLY twinseal_vault.history_marks
    ADD CONSTRAINT history_marks_pkey PRIMARY KEY (thing);


--
-- Name: history history_pkey; Type: CONSTRAINT; Schema: twinseal_vault; Owner: -
--

ALTER TABLE ONLY twinseal_vault.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (thing, series, part);


--
-- Name: journal journal_pkey; Type: CONSTRAINT; Schema: twinseal_vault; Owner: -
--

ALTER TABLE ONLY twinseal_vault.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (seq);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: twinseal_vault; Owner: -
--

ALTER TABLE ONLY twinseal_vault.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


--
-- Name: records records_pkey; Type: CONSTRAINT; Schema: twinseal_vault; Owner: -
--

ALTER TABLE ONLY twinseal_vault.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (collection, key);


--
-- Name: servers servers_pkey; Type: CONSTRAINT; Schema: twinseal_vault; Owner: -
--

ALTER TABLE ONLY twinseal_vault.servers
    ADD CONSTRAINT servers_pkey PRIMARY KEY (id);


--
-- Name: trails trails_pkey; Type: CONSTRAINT; Schema: twinseal_vault; Owner: -
--

ALTER TABLE ONLY twinseal_vault.trails
    ADD CONSTRAINT trails_pkey PRIMARY KEY (collection, key, seq);


--
-- Name: removed_records; Type: INDEX; Schema: twinseal_data; Owner: -
--

CREATE INDEX removed_records ON twinseal_data.records USING btree (seq) WHERE (value IS NULL);


--
-- Name: removed_records; Type: INDEX; Schema: twinseal_vault; Owner: -
--

CREATE INDEX removed_records ON twinseal_vault.records USING btree (seq) WHERE (value IS NULL);


--
-- PostgreSQL database dump complete
--


