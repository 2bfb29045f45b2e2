"""Small tasks in Aleph's format."""

from support.product import InFolder, counts

# Twelve items. The even ones are red, and those from 6 up are heavy.
ITEMS = "".join(f"colour(i{n},{('red', 'blue')[n % 2]}). weight(i{n},{n}).\n" for n in range(12))
HEAD = ":- modeh(1,f(+item)).\n"
COLOUR = HEAD + ":- modeb(1,colour(+item,#colour)).\n"
WEIGHT = HEAD + ":- modeb(1,weight(+item,-mass)).\n"
EVEN = range(0, 12, 2)
RED = ["f(A) :- colour(A,red)."]


def facts(atoms):
    return "".join(f"{atom}.\n" for atom in atoms)


class AlephFolder(InFolder):
    def files(self, background, positives, negatives):
        self.write("t.b", background)
        self.write("t.f", facts(positives))
        self.write("t.n", facts(negatives))
        return self.folder

    def items(self, declarations, chosen=EVEN):
        return self.files(declarations + ITEMS, [f"f(i{n})" for n in chosen],
                          [f"f(i{n})" for n in range(12) if n not in chosen])

    def learned(self, path, *flags):
        """The result, once SWI-Prolog has agreed with it."""
        report = self.report("learn", path, *flags)
        judged = self.report("test", path, self.write("program.pl", report["program"]))
        self.assertEqual((counts(judged), judged["size"]), (counts(report), report["size"]))
        return report
