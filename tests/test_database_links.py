"""A database's keys, links and times, as `check` shows them."""

import datetime
import random

from support.databases import shop, table
from support.product import lakatos
from support.surveys import LEAVES, WithDatabases, by_table, columns, links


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
