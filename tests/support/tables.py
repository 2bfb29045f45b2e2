"""What the tests of tables, conversion and compression share."""

import csv
import io
import subprocess

from support.product import InFolder, lakatos


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def rules_of(program):
    """The clauses of a program that Lakatos wrote, each on one line, without a model's facts."""
    lines = program.replace("\n    ", " ").splitlines()
    others = ("%", ":-", "calibration(", "rule_support(", "log_odds(", "column(")
    return [line for line in lines if line and not line.startswith(others)]


class TableCase(InFolder):
    def write(self, name, text):
        return super().write(name, as_csv(text) if isinstance(text, list) else text)

    def output(self, *arguments):
        done = lakatos(*arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def refused(self, message, *arguments):
        self.assert_refused(lakatos(*arguments), message)

    def learn(self, table, *options, effort=0.01):
        """The model's path, and the report."""
        model = self.folder / "model.pl"
        return model, self.report("learn", table, "-o", model, "--effort", effort, *options)

    def predict(self, model, table):
        return list(csv.reader(io.StringIO(self.output("predict", model, table))))

    def prolog(self, goal, *files):
        """The lines that a goal prints in plain SWI-Prolog."""
        load = ",".join(f"'{file}'" for file in files)
        start = "style_check(-discontiguous), style_check(-singleton), " \
                f"load_files([{load}], []), set_stream(user_output, encoding(utf8))"
        done = subprocess.run(["swipl", "-q", "-g", start, "-g", goal, "-t", "halt"],
                              capture_output=True, encoding="utf-8", timeout=60)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout.splitlines()

    def assert_prolog_agrees(self, model, table):
        """SWI-Prolog derives each of predict's answers, and no other."""
        header, *rows = self.predict(model, table)
        facts = self.write("facts.pl", self.output("facts", model, table))
        goal = "forall(prediction(R,C,V), format('~w|~w|~w~n', [R,C,V]))"
        derived = self.prolog(goal, facts, model)
        self.assertCountEqual(derived, {f"{number}|{column}|{value}"
                                        for number, row in enumerate(rows, 1)
                                        for column, value in zip(header, row)})
