-- A schema as pg_dump writes it on a server whose superuser is postgres. Its rows are in ordinary-rows.sql.
SET statement_timeout = 0;
SET transaction_timeout = 0;
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;

CREATE SCHEMA public;
ALTER SCHEMA public OWNER TO postgres;

CREATE EXTENSION IF NOT EXISTS pg_stat_statements WITH SCHEMA public;
COMMENT ON EXTENSION pg_stat_statements IS 'it''s
for statistics';

CREATE FUNCTION public.shout() RETURNS trigger
    LANGUAGE plpgsql
    AS $_$
BEGIN
  NEW.name := upper(NEW.name);
GRANT SELECT ON public.teams TO trimtab_readonly;
  RETURN NEW;
END $_$;
ALTER FUNCTION public.shout() OWNER TO "Some One";

CREATE TABLE public.teams (id integer PRIMARY KEY, captain integer NOT NULL);
ALTER TABLE public.teams OWNER TO postgres;
CREATE TABLE public."Player's" (id integer PRIMARY KEY, team integer NOT NULL, name text);
ALTER TABLE public."Player's" OWNER TO postgres;

CREATE TRIGGER shout BEFORE INSERT ON public."Player's" FOR EACH ROW EXECUTE FUNCTION public.shout();
ALTER TABLE ONLY public.teams
    ADD CONSTRAINT captain FOREIGN KEY (captain) REFERENCES public."Player's"(id);
ALTER TABLE ONLY public."Player's"
    ADD CONSTRAINT team FOREIGN KEY (team) REFERENCES public.teams(id) ON DELETE CASCADE;

REVOKE USAGE ON SCHEMA public FROM PUBLIC;
GRANT ALL ON SCHEMA public TO PUBLIC;
GRANT SELECT ON TABLE public.teams TO reporting;
ALTER DEFAULT PRIVILEGES FOR ROLE postgres IN SCHEMA public GRANT SELECT ON TABLES TO reporting;
