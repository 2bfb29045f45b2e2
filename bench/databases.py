"""Shop databases of five tables, whose label follows a planted rule over linked rows.

A customer has accounts, an account has orders, an order has items, and an item is of a product.
The rule is (A and B) or C, for three random aggregates with a threshold each. It looks only at
orders before the customer's date, and the later ones give the label away.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

CHANNELS = ["web", "shop", "phone"]
CATEGORIES = ["toys", "books", "food", "tools", "shoes"]
KINDS = ["private", "business"]
PRODUCTS = 200
ROWS_FOR_A_CUSTOMER = 41
DAYS = [(date(2020, 1, 1) + timedelta(day)).isoformat() for day in range(1300)]
SCHEMA = """
CREATE TABLE customer (id INTEGER PRIMARY KEY, date TEXT, income INTEGER, segment TEXT, label TEXT);
CREATE TABLE account (id INTEGER PRIMARY KEY, customer_id REFERENCES customer, kind TEXT);
CREATE TABLE purchase (id INTEGER PRIMARY KEY, account_id REFERENCES account, placed TEXT,
                       channel TEXT, fee REAL);
CREATE TABLE item (id INTEGER PRIMARY KEY, purchase_id REFERENCES purchase,
                   product_id REFERENCES product, quantity INTEGER, price REAL);
CREATE TABLE product (id INTEGER PRIMARY KEY, category TEXT, weight REAL);
"""


class Item(NamedTuple):
    product: int
    quantity: int
    price: float


class Purchase(NamedTuple):
    account: int
    age: int
    channel: str
    fee: float
    items: list[Item]


class Customer(NamedTuple):
    income: int
    kinds: list[str]
    purchases: list[Purchase]


@dataclass
class Test:
    text: str
    measure: Callable[[Customer], float]
    threshold: float = 0

    def holds(self, customer: Customer) -> bool:
        return self.measure(customer) > self.threshold


def _category(item: Item) -> str:
    return CATEGORIES[item.product % len(CATEGORIES)]


def _random_test(chance: Random) -> Test:
    days, dear = chance.choice([45, 90, 180, 365]), chance.choice([40, 60, 75])
    channel, category, kind = (chance.choice(among) for among in (CHANNELS, CATEGORIES, KINDS))

    def recent(customer: Customer) -> list[Purchase]:
        return [purchase for purchase in customer.purchases if purchase.age <= days]

    return chance.choice([
        Test(f"{channel} purchases in {days} days",
             lambda c: sum(p.channel == channel for p in recent(c))),
        Test(f"fees in {days} days", lambda c: sum(p.fee for p in recent(c))),
        Test(f"price of {category} in {days} days",
             lambda c: sum(i.price for p in recent(c) for i in p.items
                           if _category(i) == category)),
        Test(f"items above {dear} in {days} days",
             lambda c: sum(i.price > dear for p in recent(c) for i in p.items)),
        Test(f"quantity by {channel} on {kind} accounts",
             lambda c: sum(i.quantity for p in c.purchases for i in p.items
                           if p.channel == channel and c.kinds[p.account] == kind)),
        Test(f"price in {days} days minus income",
             lambda c: sum(i.price for p in recent(c) for i in p.items) - c.income)])


def _random_purchase(chance: Random, accounts: int, age: int) -> Purchase:
    draw = chance.random
    items = [Item(int(draw() * PRODUCTS), 1 + int(draw() * 5), int(draw() * 10000) / 100)
             for _ in range(1 + int(draw() * 4))]
    return Purchase(int(draw() * accounts), age, CHANNELS[int(draw() * len(CHANNELS))],
                    int(draw() * 2000) / 100, items)


def _random_customer(chance: Random) -> Customer:
    kinds = chance.choices(KINDS, k=chance.randint(1, 3))
    return Customer(chance.randrange(100, 900), kinds,
                    [_random_purchase(chance, len(kinds), 1 + int(chance.random() * 400))
                     for _ in range(chance.randint(2, 18))])


def planted_tests(chance: Random) -> list[Test]:
    """Each threshold passes about a fixed share of the customers."""
    sample = [_random_customer(chance) for _ in range(1000)]
    tests = [_random_test(chance) for _ in range(3)]
    for test, share in zip(tests, (0.5, 0.5, 0.15)):
        test.threshold = sorted(map(test.measure, sample))[int(len(sample) * (1 - share))]
    return tests


def _rows(chance: Random, tests: list[Test], customers: int,
          noise: float) -> Iterator[tuple[str, tuple[object, ...]]]:
    accounts = purchases = 0
    for number in range(1, customers + 1):
        customer, day = _random_customer(chance), chance.randint(400, 1200)
        first, second, third = (test.holds(customer) for test in tests)
        label = "yes" if ((first and second) or third) != (chance.random() < noise) else "no"
        later = _random_purchase(chance, len(customer.kinds), -chance.randint(0, 60))
        customer.purchases.append(later._replace(fee=999 if label == "yes" else 0))
        yield "customer", (number, DAYS[day], customer.income, chance.choice("abc"),
                           label if number % 5 else None)
        yield "answer", (number, label)
        yield from (("account", (None, number, kind)) for kind in customer.kinds)
        for purchase in customer.purchases:
            purchases += 1
            yield "purchase", (purchases, accounts + 1 + purchase.account, DAYS[day - purchase.age],
                               purchase.channel, purchase.fee)
            yield from (("item", (None, purchases, *item)) for item in purchase.items)
        accounts += len(customer.kinds)
    for product in range(PRODUCTS):
        yield "product", (product, CATEGORIES[product % len(CATEGORIES)], chance.randint(1, 50))


def shop(folder: Path, chance: Random, rows: int = 100_000, noise: float = 0) -> Path:
    """Every fifth label is NULL. `answers.csv` has them all, and `planted.txt` the rule."""
    tests = planted_tests(chance)
    (folder / "planted.txt").write_text("".join(f"{t.text} > {t.threshold:g}\n" for t in tests))
    path = folder / "shop.sqlite"
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database, (folder / "answers.csv").open("w") as answers:
        database.executescript(SCHEMA)
        answers.write("id,label\n")
        for table, row in _rows(chance, tests, rows // ROWS_FOR_A_CUSTOMER, noise):
            if table == "answer":
                answers.write(f"{row[0]},{row[1]}\n")
            else:
                database.execute(f"INSERT INTO {table} VALUES (?{',?' * (len(row) - 1)})", row)
        database.commit()
    return path
