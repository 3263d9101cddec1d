-- Rows as pg_dump --data-only --disable-triggers writes them. Each table refers to the other.
SET SESSION AUTHORIZATION DEFAULT;

ALTER TABLE public."Player's" DISABLE TRIGGER ALL;
COPY public."Player's" (id, team, name) FROM stdin;
1	7	o'neil $$
\.
INSERT INTO public."Player's" VALUES (2, 7, 'one;
GRANT two;'), (3, 7, E'it\'s;
COMMIT;');
ALTER TABLE public."Player's" ENABLE TRIGGER ALL;

ALTER TABLE public.teams DISABLE TRIGGER ALL;
COPY public.teams (id, captain) FROM stdin;
7	1
\.
ALTER TABLE public.teams ENABLE TRIGGER ALL;
