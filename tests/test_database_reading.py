"""Reading databases from each source."""

import gzip
import random
import sqlite3
import threading
from contextlib import closing

from support.databases import Database, postgresql_database, shop, table
from support.postgres import Postgres, free_port
from support.product import lakatos
from support.surveys import LEAVES, WithDatabases, by_table, columns, links, without_origins


class Servers(WithDatabases):
    @classmethod
    def setUpClass(cls):
        cls.server = Postgres()
        cls.addClassCleanup(cls.server.stop)
        cls.url = shop().shuffled(1).postgresql(cls.server)

    def test_every_source_gives_the_same_whatever_the_order_of_its_rows(self):
        sources = [shop().sqlite(self.folder), shop().shuffled(2).sqlite(self.folder),
                   shop().shuffled(3).csv(self.folder), self.url,
                   self.url.replace("postgresql:", "postgres:")]
        surveys = [without_origins(self.report("check", each, *LEAVES)) for each in sources]
        models = [self.report("learn", each, *LEAVES)["program"] for each in sources]
        self.assertIn("returned", models[0])
        model = self.write("model.pl", models[0])
        printed = [lakatos("predict", model, each).stdout for each in sources]
        self.assertEqual(printed[0].count("\n"), 61)
        for results in surveys, models, printed:
            for result in results[1:]:
                self.assertEqual(result, results[0])

    def test_no_output_has_the_password(self):
        secret = self.server.password
        as_parameter = self.url.replace(f":{secret}", "") + f"?password={secret}"
        page = self.folder / "report.html"
        for url in self.url, as_parameter:
            done = lakatos("learn", url, *LEAVES, "--json", "--report", page)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertNotIn(secret, done.stdout + done.stderr + page.read_text())
            for command in (["learn", url, "--target", "no.such"], ["export", url],
                            ["check", url.replace("/database", "/none")], ["predict", url, url]):
                done = lakatos(*command)
                self.assert_refused(done, "postgresql://tester@127.0.0.1")
                self.assertNotIn(secret, done.stderr)

    def test_no_complaint_about_a_url_has_a_piece_of_the_password(self):
        host = f"127.0.0.1:{self.server.port}"
        for url, cause in [(f"postgresql://tester:hush@{host}/x", "authentication failed"),
                           (f"postgresql://u:hush@127.0.0.1:{free_port()}/x", "refused"),
                           (f"postgresql://tester:hush@hush@{host}/x", "%40"),
                           (f"postgresql://tester:hush/hush@{host}/x", "%2F"),
                           (f"postgresql://tester:hush%zz@{host}/x", "%25"),
                           (f"postgresql://{host}/x?password=hush&hush", "%26"),
                           (f"postgresql://{host}?password=hush@127.0.0.1:1/hush", "%40"),
                           (f"postgresql+psycopg2://tester:hush@{host}/x", "postgresql:// URL")]:
            done = lakatos("check", url)
            self.assert_refused(done, cause)
            self.assertNotIn("hush", done.stderr)

    def test_types_and_settings_of_postgresql_do_not_matter(self):
        url = postgresql_database(self.server, r"""
            CREATE TABLE "a ""b"".c" (id uuid PRIMARY KEY, "is, ok" boolean, at timestamptz,
                                      size real, photo bytea, note char(9));
            INSERT INTO "a ""b"".c" SELECT md5(n::text)::uuid, n % 2 = 0,
                '2020-02-01 23:00+00'::timestamptz + n * interval '1 day', n % 2 + 0.1, 'x',
                E'a\t\\' || n % 2 FROM generate_series(1, 30) n;
            CREATE TABLE parts (n int, whole uuid REFERENCES "a ""b"".c") PARTITION BY HASH (n);
            CREATE TABLE part PARTITION OF parts FOR VALUES WITH (MODULUS 1, REMAINDER 0);
            CREATE VIEW copy AS SELECT * FROM parts; CREATE TABLE old () INHERITS ("a ""b"".c");
            CREATE SCHEMA other; CREATE TABLE other.far (id int);
            CREATE SCHEMA near; CREATE TABLE near.by (one uuid REFERENCES "a ""b"".c");""")
        url += "?options=-cDateStyle%3DSQL,DMY%20-cTimeZone%3DAsia/Tokyo%20-cbytea_output%3Descape"
        survey = self.report("check", url, "--target", 'a "b".c.is, ok')
        self.assertEqual(links(survey), {'parts.whole=a "b".c.id', 'by.one=a "b".c.id'})
        self.assertEqual(survey["left_out"], ["copy", "far", "old"])
        self.assertEqual(list(columns(survey, 'a "b".c').values()),
                         ["key", "target", "time", "attribute", "blob", "attribute"])
        learned = self.report("learn", url, "--target", "is, ok", "--ignore", "size")["program"]
        self.assertIn("true", learned)
        self.assertIn(r"a\x9\\", learned)
        self.assertIn("far", by_table(self.report("check", url, "--target", "far.id"), "rows"))


class Sqlite(WithDatabases):
    def test_odd_declarations_are_ordinary(self):
        survey = self.report("check", self.script("""
            CREATE TABLE "a.b" ("k ""1" PRIMARY KEY, up REFERENCES "A.B", x REFERENCES gone,
                                twin REFERENCES pair (absent)) WITHOUT ROWID;
            INSERT INTO "a.b" VALUES (1, NULL, 5, 1), ('2', 1.0, 'six', 1), (x'ff', ' 2 ', 7, 1),
                                     (4, x'ff', 8, 1), (5, 9, 8, 1), (6, '02', 8, 1);
            CREATE TABLE pair (b, a, photo, PRIMARY KEY (a, b));
            INSERT INTO pair VALUES (1, 2, x'00');
            CREATE TABLE half (p, q, FOREIGN KEY (p, q) REFERENCES pair);
            INSERT INTO half VALUES (2, 1), (1, 2), (2, NULL);
            CREATE TABLE empty (id INTEGER PRIMARY KEY AUTOINCREMENT, z REFERENCES "a.b");
            CREATE VIEW broken AS SELECT * FROM gone;""", "no ending?#%41"))
        self.assertEqual(links(survey),
                         {'a.b.up=a.b.k "1', 'empty.z=a.b.k "1', "half.p+q=pair.a+b"})
        self.assertEqual([(link["linked"], link["dangling"]) for link in survey["links"]],
                         [(3, 2), (0, 0), (1, 1)])
        self.assertEqual(by_table(survey, "rows"), {"a.b": 6, "empty": 0, "half": 3, "pair": 1})
        self.assertEqual(columns(survey, "pair")["photo"], "blob")
        self.assertIn("a.b.x is declared to refer to gone", survey["stderr"])

    def test_a_view_is_read_only_if_it_is_named(self):
        path = shop().sqlite(self.folder)
        self.script("CREATE VIEW seen AS SELECT customer_id, leaves FROM customers", path.name)
        self.assertEqual(self.report("check", path, *LEAVES)["left_out"], ["seen"])
        survey = self.report("check", path, "--target", "seen.leaves", "--time", "none")
        self.assertIn("seen.customer_id=customers.customer_id", links(survey))

    def test_one_snapshot_is_read_while_another_program_writes(self):
        path = self.script("""PRAGMA journal_mode = wal; CREATE TABLE a (n); CREATE TABLE b (n);
            CREATE TABLE c (n); WITH RECURSIVE s(n) AS (SELECT 1 UNION SELECT n + 1 FROM s
            LIMIT 20000) INSERT INTO a SELECT n FROM s;""")
        done, started = threading.Event(), threading.Event()

        def write():
            with closing(sqlite3.connect(path)) as connection:
                while not done.wait(0.001):
                    connection.executescript("BEGIN; INSERT INTO a VALUES (0); INSERT INTO b "
                                             "VALUES (0); INSERT INTO c VALUES (0); COMMIT")
                    started.set()
        writer = threading.Thread(target=write)
        writer.start()
        self.addCleanup(writer.join)
        self.addCleanup(done.set)
        started.wait()
        for threads in 1, 2, 3, 3:
            rows = by_table(self.report("check", path, "--threads", threads), "rows")
            self.assertGreater(rows["b"], 0)
            self.assertEqual((rows["a"] - 20000, rows["c"]), (rows["b"], rows["b"]))

    def test_a_damaged_file_is_refused(self):
        whole = shop().sqlite(self.folder).read_bytes()
        self.assert_refused(lakatos("check", self.write("cut", whole[:len(whole) // 2])),
                            "cut", "malformed")
        self.assert_refused(lakatos("check", self.script("CREATE TABLE t (x); DROP TABLE t")),
                            "no tables")

    def test_a_declared_parent_must_not_repeat(self):
        path = self.script("""CREATE TABLE p (k); INSERT INTO p VALUES (1), (2), ('2');
                              CREATE TABLE c (r REFERENCES p (k));""")
        self.assert_refused(lakatos("check", path), "table p:3", "'2' is in several rows",
                            "--ignore 'c.r'")
        self.assertEqual(links(self.report("check", path, "--ignore", "c.r")), set())

    def test_a_copy_of_the_target_is_not_tested(self):
        path = self.script("""CREATE TABLE t (id integer PRIMARY KEY, x, y);
            INSERT INTO t WITH RECURSIVE k(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM k
                WHERE i < 40) SELECT i, i % 3, i % 2 FROM k;
            CREATE TABLE backup (id REFERENCES t, Y); INSERT INTO backup SELECT id, 1.0 * y FROM t;
            CREATE TABLE other (id REFERENCES t, y); INSERT INTO other SELECT id, x FROM t;
            UPDATE t SET y = NULL WHERE id < 5;""")
        survey = self.report("check", path, "--target", "t.y")
        self.assertEqual(columns(survey, "backup")["Y"], "copy of target")
        self.assertEqual(columns(survey, "other")["y"], "attribute")

    def test_the_query_gives_a_whole_key_without_a_point(self):
        path = self.script("CREATE TABLE t (id real); INSERT INTO t VALUES (5), (5.5);")
        model = self.write("m.pl",
                           "% Lakatos table model, format 3.\nexamples(t, [id]). 'y = a'(_).")
        with closing(sqlite3.connect(path)) as connection:
            rows = connection.execute(self.output("export", model, "--to", "sqlite"))
            self.assertEqual([f"{key},{y}" for key, y in rows],
                             self.output("predict", model, path).split()[1:])

    def test_no_link_goes_through_the_target(self):
        path = self.script("""CREATE TABLE kind (id PRIMARY KEY); INSERT INTO kind VALUES (1), (2);
            CREATE TABLE t (kind_id REFERENCES kind); INSERT INTO t VALUES (1), (2);""")
        self.assertEqual(links(self.report("check", path, "--target", "kind_id")), set())


class Folders(WithDatabases):
    def test_files_as_users_save_them(self):
        self.write("db/Owners.TSV", "\ufeffid\tname\r\n1\tAnn\r\n2\tBo\r\n")
        self.write("db/pets.csv.gz", gzip.compress(b"Our pets\n\nid;owner_id;kg\n1;2.0;1,5\n"
                                                   b"2;NA;2,5\n3;1;3\n"))
        for name in "empty.csv", "._pets.csv", "notes.txt":
            self.write(f"db/{name}", "")
        survey = self.report("check", self.folder / "db")
        self.assertEqual(by_table(survey, "rows"), {"Owners": 2, "empty": 0, "pets": 3})
        self.assertEqual([(link["linked"], link["dangling"]) for link in survey["links"]], [(2, 0)])
        self.assertEqual(columns(survey, "pets", "type")["kg"], "number")
        self.write("db/bad.csv", "a,b\n1,2\n1,2\n1,2,3\n")
        self.assert_refused(lakatos("check", self.folder / "db"), "bad.csv:4")
        self.report("check", self.folder / "db", "--ignore", "bad")
        self.write("db/pets.csv", "id\n")
        self.assert_refused(lakatos("check", self.folder / "db"), "hold the table 'pets'")

    def test_cells_that_no_link_reaches_need_not_make_sense(self):
        tables = shop().tables | {"notes": table("day", [["01/02/2020"], ["03/04/2020"]])}
        self.assertEqual(columns(self.survey(tables, *LEAVES), "notes"), {"day": "not reached"})

    def test_a_class_is_spelled_alike_from_every_type(self):
        spellings = ["10.0", "10.00", "0.0", "-1.50", "-1.5", "10"]
        rows = [(float(y), y) for y in spellings * 9]
        path, model = Database({"t": table("x y", rows)}).csv(self.folder), self.folder / "m.pl"
        self.output("learn", path, "-t", "y", "--model", "tree", "--positive", 10, "-o", model)
        self.assertEqual({y for _, y in self.predict(model, path)}, {"y", "10", "0", "-1.5"})
        self.assertIn("accuracy 1.0000", self.output("test", path, model))

    def test_a_link_that_finds_nothing_is_named(self):
        path = Database({"p": table("code", [["007"], ["008"]]),
                         "t": table("p y", [(7, "a"), (8, "b"), (None, "a")])}).csv(self.folder)
        self.assertIn("t.p=p.code finds no row for 2 of its 2 keys, such as '7'",
                      lakatos("check", path, "--link", "t.p=p.code").stderr)

    def test_a_task_may_have_tables_beside_it(self):
        self.write("results.csv", "a,b\n1,2\n")
        self.assertIn("predicates", self.report("check", self.task()))
        self.assertIn("--time is ignored", lakatos("check", self.folder, "--time", "a").stderr)

    def test_no_output_replaces_the_database(self):
        file, folder = shop().sqlite(self.folder), shop().csv(self.folder)
        for source, output in (file, file), (folder, folder / "parcels.csv"):
            before = output.read_bytes()
            done = lakatos("learn", source, *LEAVES, "--ignore", "parcels", "-o", output)
            self.assert_refused(done, "would replace the input")
            self.assertEqual(output.read_bytes(), before)


class Applying(WithDatabases):
    def setUp(self):
        super().setUp()
        self.shop = shop()
        learned = self.report("learn", self.shop.sqlite(self.folder), *LEAVES)
        self.model = self.write("model.pl", learned["program"])
        self.customers = self.shop.tables["customers"][1]

    def predict(self):
        return lakatos("predict", self.model, Database(self.shop.tables).sqlite(self.folder))

    def test_rows_come_in_the_order_of_their_keys(self):
        draw = random.Random(1)
        numbers = {draw.randint(-10**digits, 10**digits) for digits in range(18) for _ in range(40)}
        texts = {"k" * draw.choice([1, 7, 8, 16]) + "".join(draw.choices("ab\u00e9", k=length))
                 for length in range(12) for _ in range(90)}
        keys = [*sorted(numbers), *sorted(texts)]
        self.customers[:] = [(key, "2021-01-01", 1, None) for key in draw.sample(keys, len(keys))]
        printed = [line.split(",")[0] for line in self.predict().stdout.splitlines()[1:]]
        self.assertEqual(printed, list(map(str, keys)))

    def test_a_key_must_still_name_one_row(self):
        self.customers.append(self.customers[0])
        self.assert_refused(self.predict(), "table customers:61", "'c1' is in several rows")
        self.customers[-1:] = 2 * [("NA", "2021-01-01", 1, None)]
        self.assertEqual(self.predict().returncode, 0)
        self.shop.tables["orders"][1].append((999, "NA", "2020-01-01", "kept", 1.5))
        self.assert_refused(self.predict(), "'NA' is in several rows")
