"""Reading databases: their sources, keys, links and times, as `check` shows them."""

import datetime
import gzip
import random
import sqlite3
import threading
from contextlib import closing

from support.databases import Database, postgresql_database, shop, table
from support.postgres import Postgres, free_port
from support.product import lakatos
from support.tables import TableCase

LEAVES = ("--target", "customers.leaves")


def links(survey):
    return {"{}.{}={}.{}".format(link["child"], "+".join(link["child_columns"]), link["parent"],
                                 "+".join(link["parent_columns"])) for link in survey["links"]}


def by_table(survey, field):
    return {each["name"]: each[field] for each in survey["tables"]}


def columns(survey, name, field="role"):
    return {column["name"]: column[field] for column in by_table(survey, "columns")[name]}


def without_origins(survey):
    return ([each | {"key_origin": None} for each in survey["tables"]],
            [each | {"origin": None} for each in survey["links"]])


class WithDatabases(TableCase):
    def script(self, text, name="data.db"):
        with closing(sqlite3.connect(self.folder / name)) as connection:
            connection.executescript("PRAGMA synchronous = off;" + text)
        return self.folder / name

    def survey(self, tables, *options):
        return self.report("check", Database(tables).csv(self.folder), *options)

    def refuses(self, tables, options, *parts):
        self.assert_refused(lakatos("check", Database(tables).csv(self.folder), *options), *parts)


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


def numbered(name, count, **others):
    """Rows with keys from 1. Each other column is drawn from a list or a range."""
    draw = random.Random(count)
    return table([name, *others], ([n, *map(draw.choice, others.values())]
                                   for n in range(1, count + 1)))


class Inference(WithDatabases):
    def test_links_by_name(self):
        for parent, key, column in [
                ("account", "account_id", "account_id"), ("accounts", "id", "accountId"),
                ("Categories", "ID", "CategoryID"), ("statuses", "id", "status_id"),
                ("canc", "drug_id", "drug"), ("atom", "atomid", "atomid_2"),
                ("atom", "atom_id", "atom1_id"), ("gene", "GeneID", "GeneID2"),
                ("teams", "id", "home_team_id"), ("teams", "id", "team_id_away"),
                ("customer", "c_custkey", "o_custkey"), ("customers", "id", "cust_id"),
                ("dept", "deptno", "deptno"), ("tbl_client", "id", "id_client"),
                ("shop_item", "id", "item_id"), ("district", "A1", "district_id"),
                ("users", "id", "sender_id"), ("people", "id", "created_by"),
                ("t1", "id", "t1_id")]:
            with self.subTest(column):
                survey = self.survey({parent: numbered(key, 30, size=range(9)),
                                      "t2": numbered("id", 90, **{column: range(1, 33)})})
                self.assertEqual(links(survey), {f"t2.{column}={parent}.{key}"})
                self.assertIn(f"t2.{column}={parent}.{key}", survey["stderr"])
                self.assertEqual(by_table(survey, "key"), {parent: [key], "t2": ["id"]})

    def test_small_numbers_alone_make_no_link(self):
        few, all_ = range(1, 6), range(1, 41)
        survey = self.survey({
            "ratings": numbered("id", 40, stars=few), "orders": numbered("id", 40, paid=all_),
            "shop": numbered("id", 40, manager_id=all_, region_id=all_, rating=few, orders=all_,
                             num_orders=all_, order_number=few, grid=all_)})
        self.assertEqual(links(survey), set())

    def test_links_within_a_table(self):
        staff = table("employee_id manager_id", [(1, None), (2, 1), (3, 1), (4, 2)])
        survey = self.survey({"employee": staff, "node": numbered("id", 9, parent=range(1, 4)),
                              "office": numbered("id", 9, manager_id=range(1, 5))})
        self.assertEqual(links(survey), {"employee.manager_id=employee.employee_id",
                                         "node.parent=node.id",
                                         "office.manager_id=employee.employee_id"})

    def test_links_by_values(self):
        codes, scattered = [f"X{n}Z" for n in range(30)], range(7001, 90000, 997)
        survey = self.survey({
            "airport": table("iata size", [(code, 1) for code in codes]),
            "plane": table("id sku", [(n, f"s{n}") for n in scattered]),
            "flight": numbered("id", 60, origin=codes, tail_id=scattered, seats=range(9)),
            "sale": numbered("id", 61, sku=[f"s{n}" for n in scattered])})
        self.assertEqual(links(survey), {"flight.origin=airport.iata", "flight.tail_id=plane.id",
                                         "sale.sku=plane.sku"})

    def test_tables_that_share_a_key_are_linked_once(self):
        survey = self.survey({"a": numbered("user_id", 9, x=[1]),
                              "b": numbered("user_id", 9, y=[1]),
                              "c": numbered("user_id", 5, z=[1])}, "--target", "y")
        self.assertEqual(links(survey), {"a.user_id=b.user_id", "c.user_id=b.user_id"})

    def test_a_key_that_repeats_is_named(self):
        tables = {"account": table("account_id x", [(1, 1), (2, 1), (2, 1)]),
                  "loan": numbered("id", 9, account_id=[1, 2])}
        self.assertIn("account.csv:4: the key '2' is in several", self.survey(tables)["stderr"])
        self.refuses(tables, ["--link", "loan.account_id=account.account_id"], "'2' is in several")

    def test_the_targets_key_may_have_several_columns(self):
        rows = [(s, f"2020-01-0{d}", 10 * s + d, d % 2) for s in (1, 2) for d in (1, 2, 3)]
        survey = self.survey({"sales": table("store_id day amount up", rows)}, "--target", "up")
        self.assertEqual(by_table(survey, "key"), {"sales": ["store_id", "day"]})
        self.assertEqual(by_table(survey, "time"), {"sales": "day"})

    def test_options_correct_what_is_declared_or_inferred(self):
        for path in shop().sqlite(self.folder), shop().csv(self.folder):
            survey = self.report(
                "check", path, *LEAVES, "--ignore", "orders.customer_id,total", "--link",
                "order_lines.order_id=parcels.parcel_id,parcels.line_no+order_id="
                "order_lines.order_id+line_no", "--types", "customers.age,quantity=text")
            self.assertEqual(links(survey), {
                "order_lines.order_id=parcels.parcel_id",
                "parcels.line_no+order_id=order_lines.order_id+line_no"})
            self.assertEqual(sum(by_table(survey, "reached").values()), 1)
            self.assertEqual(columns(survey, "orders")["total"], "ignored")
            self.assertEqual(columns(survey, "customers", "type")["age"], "text")
            survey = self.report("check", path, "--ignore", "customers")
            self.assertEqual(columns(survey, "orders")["customer_id"], "ignored")

    def test_mistakes_in_options(self):
        path = shop().sqlite(self.folder)
        for options, cause in [
                ([], "--target TABLE.COLUMN"), (["--target", "customer.leaves"], "'customers'?"),
                (["--target", "customers.leave"], "'leaves'?"),
                (["-t", "leave"], "customers.leaves"),
                (["-t", "orders"], "is a table"), (["-t", "line_no"], "or parcels.line_no"),
                (["-t", "leaves,orders.state"], "one table"),
                ([*LEAVES, "--ignore", "customers"], "leaves that table out"),
                ([*LEAVES, "--link", "orders.id"], "two sides"),
                ([*LEAVES, "--link", "orders.id+total=parcels.parcel_id"], "do not match"),
                ([*LEAVES, "--link", "customers.leaves=orders.id"], "is a target"),
                ([*LEAVES, "--types", "age=big"], "TABLE.COLUMN=number"),
                ([*LEAVES, "--weights", "orders.total"], "--weights must")]:
            self.assert_refused(lakatos("learn", path, *options), cause)

    def test_names_are_tested_only_in_a_short_list(self):
        tables = {"state": table("id name", [(n, f"state {'x' * n}") for n in range(1, 21)]),
                  "t": table("id state_id mail", [(n, n % 20 + 1, f"m{n}@x") for n in range(200)])}
        survey = self.survey(tables)
        self.assertEqual(columns(survey, "state")["name"], "attribute")
        self.assertEqual(columns(survey, "t")["mail"], "identifier")
        self.assertEqual(columns(self.survey(tables, "--all-columns"), "t")["mail"], "attribute")


DAYS = ["2020-01-01", "2020-02-01"]


def dated(own, linked):
    return {"user": numbered("id", 9, y=["a", "b"], **own),
            "buy": numbered("id", 20, user_id=range(1, 10), **linked),
            "apart": numbered("id", 3, first=DAYS, second=DAYS)}


class Times(WithDatabases):
    def times(self, tables, *options):
        times = by_table(self.survey(tables, "--target", "y", *options), "time")
        return times["user"], times["buy"]

    def asks(self, tables, options, *parts):
        self.refuses(tables, ["--target", "y", *options], "--time", *parts)

    def test_single_dates_are_times(self):
        tables = dated({"day": DAYS}, {"placed": [*DAYS, None]})
        survey = self.survey(tables, "--target", "y")
        missing = sum(row[2] is None for row in tables["buy"][1])
        self.assertIn("the time of a row of user is 'day'", survey["stderr"])
        self.assertIn(f"{missing} of the 20 rows of buy have no time", survey["stderr"])
        self.assertEqual(self.times(tables), ("day", "placed"))
        self.assertEqual(self.times(tables, "--ignore", "placed,day"), ("day", "placed"))
        self.assertEqual(self.times(tables, "--time", "buy.none"), ("day", None))
        survey = self.survey(tables, "--target", "y", "--time", "none")
        self.assertEqual((survey["timed"], columns(survey, "buy")["placed"]), (False, "attribute"))

    def test_the_target_needs_one_date(self):
        self.assertEqual(self.times(dated({}, {})), (None, None))
        self.asks(dated({}, {"placed": DAYS}), [], "buy has dates")
        tables = dated({"born": DAYS, "day": DAYS}, {})
        self.asks(tables, [], "'born', 'day'")
        self.asks(tables, ["--time", "y"], "no target")
        self.assertEqual(columns(self.survey(tables, "-t", "y", "--time", "day"), "user")["born"],
                         "attribute")
        self.asks(dated({"day": ["soon"]}, {}), ["--time", "day"], "holds text")

    def test_several_dates_in_a_linked_table(self):
        tables = dated({"day": DAYS}, {"placed": DAYS, "sent": DAYS})
        self.asks(tables, [], "'placed', 'sent'", "day,buy.placed")
        self.assertEqual(self.times(tables, "--ignore", "placed"), ("day", "sent"))
        survey = self.survey(tables, "--target", "y", "--time", "day,buy.placed")
        self.assertEqual(list(columns(survey, "buy").values())[2:], ["time", "later date"])
        self.assertEqual(self.times(dated({"day": DAYS}, {"sent": DAYS, "day": DAYS})),
                         ("day", "day"))
        self.assertEqual(self.times(dated({"day": DAYS}, {"day": [None]})), ("day", "day"))
        self.asks(dated({"day": DAYS}, {"day": [20200101]}), [], "holds no dates")

    def test_times_may_be_numbers(self):
        years, by_year = range(2000, 2009), ("--time", "year")
        tables = dated({"year": years}, {"year": years, "sent": DAYS})
        self.assertEqual(self.times(tables, *by_year), ("year", "year"))
        tables = dated({"year": years}, {"season": years, "sent": DAYS})
        self.assertEqual(self.times(tables, "--time", "year,buy.season"), ("year", "season"))
        self.asks(tables, by_year, "only dates")
        self.asks(tables, ["--time", "year,buy.sent"], "must hold numbers")

    def spelled(self, own, linked, names="loan_id paid"):
        days = [datetime.datetime(2020, 1, 1) + datetime.timedelta(9 * n) for n in range(40)]
        return {"loan": table("loan_id made y",
                              [(n, own(day), n % 2) for n, day in enumerate(days)]),
                "pay": table(names, [(n % 30, *[linked(day)] * names.count(" "))
                                     for n, day in enumerate(days)])}

    def test_times_that_are_not_stored_as_dates(self):
        seconds = datetime.datetime.timestamp
        numbers = {"seconds since": seconds, "milliseconds": lambda day: int(seconds(day)) * 1000,
                   "20240131": lambda day: f"{day:%Y%m%d}",
                   "Julian": lambda day: day.toordinal() + 1721424.5}
        target = ["--target", "loan.y"]
        for name, spell in numbers.items():
            self.assertEqual(by_table(self.survey(self.spelled(spell, spell), *target), "time"),
                             {"loan": "made", "pay": "paid"})
            self.refuses(self.spelled(str, spell), target, name, "'paid'", "pay.none")
        self.refuses(self.spelled(str, lambda day: f"{day} +0000 UTC"), target, "among other text")
        self.refuses(self.spelled(seconds, numbers["milliseconds"]), target, "in one way")
        self.refuses(self.spelled(seconds, seconds, "loan_id due paid"), target, "several times")
        chosen = self.survey(self.spelled(seconds, seconds, "loan_id due paid"), *target,
                             "--time", "made,pay.due")
        self.assertEqual(columns(chosen, "pay")["paid"], "later date")
        years = self.spelled(lambda day: day.year, lambda day: day.year)
        self.assertFalse(self.survey(years, *target)["timed"])
        self.assertEqual(by_table(self.survey(years, *target, "--time", "made"), "time")["pay"],
                         "paid")
        for amount in (lambda day: 10 ** 9 + day.day), (lambda day: 2000 + day.day):
            survey = self.survey(self.spelled(str, amount), *target)
            self.assertIsNone(by_table(survey, "time")["pay"])

    def test_the_text_says_what_each_row_sees(self):
        text = lakatos("check", shop().sqlite(self.folder), *LEAVES).stdout
        for line in ["table order_lines: ", "rows, key order_id+line_no (declared)\n",
                     "  orders.customer_id = customers.customer_id (declared): ",
                     "  orders       visible where placed is before customers.asked\n",
                     "  parcels      always visible, as it has no date\n"]:
            self.assertIn(line, text)
