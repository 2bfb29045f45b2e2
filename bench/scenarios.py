"""What is measured. A scenario's name is its command, its input, and what grows."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from . import programs, tasks
from .databases import shop
from .inputs import Generator, Inputs
from .product import Product
from .tables import table

# From the product and a generated input, the command to time.
Use = Callable[[Product, Path], list[str]]


@dataclass(frozen=True)
class Scenario:
    name: str
    usual: int
    command: Callable[[Product, Inputs, int], list[str]]
    scales: tuple[int, ...] = (1, 10, 100)
    by_default: bool = True


def growing(name: str, usual: int, generator: Generator, use: Use,
            scales: tuple[int, ...] = (1, 10, 100), **fixed: float) -> Scenario:
    """The last word of the name is the generator's parameter that grows."""
    def command(product: Product, inputs: Inputs, size: int) -> list[str]:
        return use(product, inputs.make(generator, **{name.split("/")[-1]: size}, **fixed))

    return Scenario(name, usual, command, scales, not name.startswith("large/"))


def plain(command: str, *options: object) -> Use:
    return lambda product, path: product.command(command, path, *options)


def planted(command: str, *options: object) -> Use:
    return lambda product, task: product.command(command, task, task / "planted.pl", *options)


def modelled(command: str, *options: object) -> Use:
    """Applies a model of a table of the usual length to a table of any."""
    def use(product: Product, path: Path) -> list[str]:
        sample = path.with_name("sample.csv")
        with path.open() as rows:
            sample.write_text("".join(row for _, row in zip(range(1001), rows)))
        model = product.model(sample)
        operands = (path, model) if command == "test" else (model, path)
        return product.command(command, *operands, *options, as_json=command == "test")

    return use


def reported(product: Product, path: Path) -> list[str]:
    return product.command("learn", path, "--report", product.scratch / "report.html")


def as_popper(product: Product, task: Path) -> list[str]:
    return product.command("popper", task, as_json=False)


def subsumption(product: Product, inputs: Inputs, literals: int) -> list[str]:
    chance = Random(inputs.seed)
    return product.command("subsumes", *(programs.chain(chance, literals, name) for name in "Xc"))


def repeated(client: Callable[[Product, Path, int], list[str]], language: str) -> list[Scenario]:
    def calls(product: Product, inputs: Inputs, count: int) -> list[str]:
        return client(product, inputs.make(tasks.flat, examples=100), count)

    def once(product: Product, path: Path) -> list[str]:
        return client(product, path, 1)

    return [Scenario(f"{language}/flat/calls", 10, calls),
            growing(f"{language}/flat/examples", 1000, tasks.flat, once)]


LEARN = plain("learn")
LEARN_SHOP = plain("learn", "--target", "customer.label", "--time", "date")
SCENARIOS = [
    growing("learn/flat/examples", 1000, tasks.flat, LEARN),
    growing("learn/flat/facts", 5000, tasks.flat, LEARN),
    growing("learn/flat/predicates", 5, tasks.flat, LEARN),
    growing("learn/separate/targets", 40, tasks.separate, LEARN),
    growing("learn/derived/examples", 1000, tasks.derived, LEARN),
    growing("learn/aleph/examples", 1000, tasks.aleph, LEARN),
    growing("learn/graph/examples", 100, tasks.graph, LEARN),
    growing("learn/lists/examples", 100, tasks.lists, LEARN),
    growing("learn/inventing/examples", 100, tasks.inventing, LEARN),
    growing("learn/noisy/examples", 500, tasks.flat, plain("learn", "--noisy"), noise=0.05),
    growing("learn/numeric/examples", 200, tasks.numeric, LEARN),
    growing("learn/join/examples", 100, tasks.join, plain("learn", "--join")),
    growing("learn/join/parts", 2, tasks.join, plain("learn", "--join"), examples=400),
    growing("learn/unsolvable/examples", 1000, tasks.flat, plain("learn", "--max-vars", 2)),
    growing("learn/folds/examples", 1000, tasks.flat, plain("learn", "--folds", 5)),
    growing("learn/report/examples", 1000, tasks.flat, reported),
    growing("learn/table/rows", 1000, table, LEARN),
    growing("learn/table/columns", 10, table, LEARN),
    growing("learn/noisy-table/rows", 1000, table, LEARN, noise=0.05),
    growing("learn/database/rows", 10_000, shop, LEARN_SHOP),
    growing("popper/flat/examples", 1000, tasks.flat, as_popper),
    growing("test/flat/examples", 1000, tasks.flat, planted("test")),
    growing("test/graph/examples", 1000, tasks.graph, planted("test")),
    growing("test/table/rows", 5000, table, modelled("test")),
    growing("check/flat/examples", 1000, tasks.flat, plain("check")),
    growing("check/flat/predicates", 5, tasks.flat, plain("check")),
    growing("check/suggest/facts", 5000, tasks.flat, plain("check", "--suggest-bias")),
    growing("explain/flat/facts", 5000, tasks.flat, planted("explain", "f(s0)")),
    growing("explain/table/rows", 5000, table, modelled("explain", "--row", 1)),
    growing("abduce/flat/facts", 5000, tasks.flat, planted("abduce", "f(new)")),
    Scenario("subsumes/chain/literals", 10, subsumption),
    growing("predict/table/rows", 5000, table, modelled("predict")),
    growing("predict/table/columns", 10, table, modelled("predict")),
    growing("facts/table/rows", 5000, table, modelled("facts")),
    growing("structure/list/rules", 20, programs.weighted, plain("structure", "--as", "list")),
    growing("structure/max/rules", 20, programs.weighted, plain("structure", "--as", "max")),
    growing("structure/vote/rules", 2, programs.weighted, plain("structure", "--as", "vote"),
            scales=(1, 10)),  # an exact vote grows faster than its rules
    growing("compress/program/rules", 20, programs.repetitive, plain("compress")),
    *repeated(Product.from_c, "c"),
    *repeated(Product.from_python, "python"),
    # Long searches on small inputs, for the gain from a second thread.
    growing("threads/flat/predicates", 1500, tasks.flat, LEARN, scales=(1,)),
    growing("threads/noisy/predicates", 30, tasks.flat, plain("learn", "--noisy"), scales=(1,),
            examples=2000, noise=0.05),
    growing("large/flat/examples", 100_000, tasks.flat, LEARN, scales=(1, 10)),
    growing("large/database/rows", 1_000_000, shop, LEARN_SHOP, scales=(1, 10)),
    growing("large/flat/facts", 500_000, tasks.flat, LEARN, scales=(1, 10)),
]
