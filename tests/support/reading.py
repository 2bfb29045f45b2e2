"""Asking what the command line makes of a cell or a table."""

from support.tables import TableCase, as_csv

FORMAT_1, FORMAT_2 = (f"% Lakatos table model, format {n}.\n" for n in (1, 2))


class ReadingCase(TableCase):
    def model(self, body, *facts, heading=FORMAT_2):
        return self.write("m.pl", f"{heading}'y = 1'(R) :- {body}.\n" + ".\n".join([*facts, ""]))

    def values(self, kind, cells, *options, details=""):
        """What `facts` makes of each cell of a column of this type; None if it has no value."""
        model = self.model(f"{kind}(R, x, _)", f"column(x, {kind}, [{details}])")
        table = self.write(
            "t.tsv", as_csv([["x", "z"], *([c, "z"] for c in cells)], delimiter="\t")
        )
        found = [None] * len(cells)
        for line in self.output("facts", model, table, *options).splitlines():
            if line.startswith(kind + "("):
                row, _, value = line.removeprefix(kind + "(")[:-2].split(", ", 2)
                found[int(row) - 1] = value.strip("'")
        return found

    def learned(self, cells, decides, *options):
        """Learns from one column and some noise. The rules must fit, and Prolog must agree."""
        rows = [[cell, i % 3, int(decides(i))] for i, cell in enumerate(cells)]
        table = self.write("t.csv", [["x", "noise", "y"], *rows])
        model, report = self.learn(table, *options)
        self.assertEqual(report["accuracy"], 1, report["program"])
        self.assertEqual(self.predict(model, table)[1:], [[str(row[2])] for row in rows])
        self.assert_prolog_agrees(model, table)
        return report

    def answers(self, model, text, *options):
        return self.output("predict", model, self.write("new.csv", text), *options).split()[1:]
